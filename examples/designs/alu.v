// A combinational 16-bit arithmetic and logic unit with a barrel shifter.
module alu (
    input [2:0] operation,
    input [15:0] a,
    input [15:0] b,
    output reg [15:0] result,
    output reg carry,
    output zero
);
    assign zero = result == 0;

    always @* begin
        carry = 0;
        case (operation)
            0: {carry, result} = a + b;
            1: {carry, result} = a - b;
            2: result = a & b;
            3: result = a | b;
            4: result = a ^ b;
            5: result = a << b[3:0];
            6: result = $signed(a) >>> b[3:0];
            7: result = $signed(a) < $signed(b);
        endcase
    end
endmodule
