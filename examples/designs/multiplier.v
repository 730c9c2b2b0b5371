// An unsigned 9 x 9 multiplier between registers.
module multiplier (
    input clk,
    input [8:0] a,
    input [8:0] b,
    output reg [17:0] product
);
    reg [8:0] left, right;

    always @(posedge clk) begin
        left <= a;
        right <= b;
        product <= left * right;
    end
endmodule
