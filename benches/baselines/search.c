// The cheapest way across a square map, from its top left to its bottom right, by Dijkstra's search.
// The first line of input is the job: `flood` and `turns` on a maze, or `runs` on digits.
#include <stdio.h>
#include <string.h>

enum { MOST = 1 << 23 };
static char map[MOST];
static int cost[MOST], size, stride, count;
static long heap[MOST];

// Costs are kept plus one, so that 0 is a state that has not been found.
static void offer(int state, int price) {
    if (cost[state] && cost[state] <= price) return;
    cost[state] = price;
    long item = (long)price << 32 | state;
    int at = ++count;
    for (; at > 1 && heap[at / 2] > item; at /= 2) heap[at] = heap[at / 2];
    heap[at] = item;
}

static long take(void) {
    long first = heap[1], last = heap[count--];
    int at = 1;
    for (int child; (child = 2 * at) <= count; at = child) {
        child += child < count && heap[child + 1] < heap[child];
        if (heap[child] >= last) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static int is_open(int cell) { return cell >= 0 && cell < size && map[cell] != '#' && map[cell] != '\n'; }

static int flood(const int *step) {
    int *queue = (int *)heap, head = 0, tail = 1;
    for (cost[0] = 1; head < tail && queue[head] != size - 2; head++)
        for (int side = 0; side < 4; side++) {
            int next = queue[head] + step[side];
            if (is_open(next) && !cost[next]) cost[queue[tail++] = next] = cost[queue[head]] + 1;
        }
    return cost[size - 2];
}

static int dijkstra(const int *step, int in_runs) {
    offer(1, 1);
    if (in_runs) offer(2, 1);
    while (count) {
        long item = take();
        int state = (int)item, price = item >> 32, cell = state / 4, side = state % 4;
        if (price > cost[state]) continue;
        if (cell == size - 2) return price;
        if (!in_runs && is_open(cell + step[side])) offer(state + 4 * step[side], price + 1);
        for (int turn = 1; turn < 4; turn += 2) {
            int way = (side + turn) % 4, next = cell, paid = price;
            if (!in_runs) offer(4 * cell + way, price + 1000);
            for (int run = 1; in_runs && run <= 10 && is_open(next += step[way]); run++) {
                paid += map[next] - '0';
                if (run >= 4) offer(4 * next + way, paid);
            }
        }
    }
    return 0;
}

int main(void) {
    char job[16];
    if (scanf("%15s ", job) != 1) return 1;
    size = fread(map, 1, MOST - 1, stdin);
    stride = strchr(map, '\n') - map + 1;
    int step[] = {-stride, 1, stride, -1};
    printf("%d\n", (strcmp(job, "flood") ? dijkstra(step, !strcmp(job, "runs")) : flood(step)) - 1);
}
