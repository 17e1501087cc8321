/* Answers routes on the warped ring from a table, and trusts its input. */
#include <stdio.h>

#define WIDTH 12
static const char map[][WIDTH] = {"",     " 0369cfinml", " 147adgjqpo", " 258behktsr", " YZ@",     " VWX",
                                  " STU", " PQR",        " MNOFCzw",    " JKLEByv",    " GHIDAxu", ""};
typedef struct { unsigned char cell, facing; char label; } Pose;
static Pose after[sizeof map][4];

static Pose pose(int cell, int facing) {
    char label = ((const char *)map)[cell];
    return (Pose){cell, facing, label > ' ' ? label : '!'};
}

int main(void) {
    static const int stride[] = {-WIDTH, 1, WIDTH, -1};
    for (int cell = WIDTH; cell < 11 * WIDTH; cell++)
        for (int facing = 0; facing < 4; facing++) after[cell][facing] = pose(cell + stride[facing], facing);
    for (int lane = 0; lane < 3; lane++) {
        int upper = 3 * WIDTH + 8 + lane, lower = (8 + lane) * WIDTH + 7;
        after[upper][2] = pose(lower, 3);
        after[lower][1] = pose(upper, 0);
    }
    static char route[4096], trail[9 * sizeof route];
    while (fgets(route, sizeof route, stdin)) {
        Pose at = pose(WIDTH + 1, 1);
        size_t length = 0;
        trail[length++] = at.label;
        for (const char *command = route; *command != '\n' && at.label != '!'; command++) {
            if (*command == 'L' || *command == 'R') at.facing = (at.facing + (*command == 'L' ? 3 : 1)) % 4;
            else for (char step = '0'; step < *command && at.label != '!'; step++) {
                at = after[at.cell][at.facing];
                trail[length++] = at.label;
            }
        }
        trail[length++] = '\n';
        fwrite(trail, 1, length, stdout);
    }
}
