// A serial transmitter and receiver: eight data bits, no parity, divisor + 1 cycles a bit.
module uart (
    input clk,
    input reset,
    input [7:0] divisor,
    input send,
    input [7:0] tx_data,
    output tx,
    output busy,
    input rx,
    output reg [7:0] rx_data,
    output reg received
);
    reg [8:0] frame;
    reg [7:0] tx_timer, rx_timer;
    reg [3:0] tx_bits, rx_bits;
    reg [1:0] line;

    assign tx = frame[0];
    assign busy = tx_bits != 0;

    always @(posedge clk)
        if (reset) begin
            frame <= ~9'd0;
            tx_bits <= 0;
        end else if (!busy) begin
            tx_timer <= divisor;
            if (send) {frame, tx_bits} <= {tx_data, 1'b0, 4'd10};
        end else if (tx_timer == 0) begin
            tx_timer <= divisor;
            frame <= {1'b1, frame[8:1]};
            tx_bits <= tx_bits - 1;
        end else tx_timer <= tx_timer - 1;

    always @(posedge clk) begin
        line <= {line[0], rx};
        received <= 0;
        if (reset) rx_bits <= 0;
        else if (rx_bits == 0) begin
            rx_timer <= divisor >> 1;
            if (!line[1]) rx_bits <= 10;
        end else if (rx_timer == 0) begin
            rx_timer <= divisor;
            rx_bits <= rx_bits - 1;
            if (rx_bits == 1) received <= line[1];
            else rx_data <= {line[1], rx_data[7:1]};
        end else rx_timer <= rx_timer - 1;
    end
endmodule
