/* What examples/ant.walk does, on an array that the ant is trusted to stay inside. */
#include <stdint.h>
#include <stdio.h>

#define WIDTH 10304L
static uint8_t colours[WIDTH * WIDTH];

int main(void) {
    char rule[32];
    long steps, painted = 0;
    if (scanf("%31s%ld", rule, &steps) != 2) return 1;
    uint8_t turn[32], next[32];
    for (int colour = 0; rule[colour]; colour++) {
        turn[colour] = rule[colour] == 'L' ? 3 : 1;
        next[colour] = rule[colour + 1] ? colour + 1 : 0;
    }
    static const long stride[] = {WIDTH, 1, -WIDTH, -1};
    long cell = WIDTH * (WIDTH / 2) + WIDTH / 2;
    for (unsigned facing = 0; steps--; cell += stride[facing]) {
        uint8_t colour = colours[cell];
        facing = (facing + turn[colour]) % 4;
        colours[cell] = next[colour];
        painted += !colour - !next[colour];
    }
    printf("%ld,%ld %ld\n", cell % WIDTH - WIDTH / 2, cell / WIDTH - WIDTH / 2, painted);
}
