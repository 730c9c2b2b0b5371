// CRC-32 of a byte a cycle. It is always ready, which ties a cell's input to the supply.
module crc (
    input clk,
    input reset_n,
    input valid,
    input [7:0] data,
    output ready,
    output [31:0] checksum
);
    localparam [31:0] POLYNOMIAL = 32'hedb88320;

    reg [31:0] state, next;
    integer i;

    assign ready = 1;
    assign checksum = ~state;

    always @* begin
        next = state ^ data;
        for (i = 0; i < 8; i = i + 1)
            next = (next >> 1) ^ (POLYNOMIAL & {32{next[0]}});
    end

    always @(posedge clk)
        if (!reset_n) state <= ~32'd0;
        else if (valid) state <= next;
endmodule
