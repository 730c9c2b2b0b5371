// A combinational network that sorts four bytes; the lowest byte of `sorted` is the least.
module sorter (
    input [31:0] values,
    output [31:0] sorted
);
    function [15:0] order(input [7:0] a, input [7:0] b);
        order = a < b ? {b, a} : {a, b};
    endfunction

    wire [7:0] high1, low1, high2, low2, middle1, middle2;

    assign {high1, low1} = order(values[7:0], values[15:8]);
    assign {high2, low2} = order(values[23:16], values[31:24]);
    assign {middle1, sorted[7:0]} = order(low1, low2);
    assign {sorted[31:24], middle2} = order(high1, high2);
    assign sorted[23:8] = order(middle1, middle2);
endmodule
