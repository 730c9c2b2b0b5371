// A low-pass filter with the taps 1, 5, 10, 10, 5, 1, in transposed form.
module fir (
    input clk,
    input [5:0] sample,
    output reg [10:0] filtered
);
    wire [8:0] times5 = {sample, 2'b00} + sample;
    wire [9:0] times10 = {times5, 1'b0};
    reg [5:0] sum1;
    reg [8:0] sum2;
    reg [9:0] sum3;
    reg [10:0] sum4, sum5;

    always @(posedge clk) begin
        sum1 <= sample;
        sum2 <= sum1 + times5;
        sum3 <= sum2 + times10;
        sum4 <= sum3 + times10;
        sum5 <= sum4 + times5;
        filtered <= sum5 + sample;
    end
endmodule
