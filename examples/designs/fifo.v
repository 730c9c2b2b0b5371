// A queue of eight bytes.
module fifo (
    input clk,
    input reset,
    input push,
    input pop,
    input [7:0] newest,
    output [7:0] oldest,
    output empty,
    output full
);
    reg [7:0] slots[0:7];
    reg [3:0] head, tail;

    assign oldest = slots[head[2:0]];
    assign empty = head == tail;
    assign full = (head ^ tail) == 8;

    always @(posedge clk)
        if (reset) {head, tail} <= 0;
        else begin
            if (push && !full) begin
                slots[tail[2:0]] <= newest;
                tail <= tail + 1;
            end
            if (pop && !empty) head <= head + 1;
        end
endmodule
