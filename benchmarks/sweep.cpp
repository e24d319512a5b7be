// The sweep of census/identify/sweep.py in C++, with the same shortcuts: the yardstick for the compiled kernels.
// Reads n and then digraph codes; prints the sum of the dimensions and the count of each half-trek verdict.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>
using u64 = uint64_t;
const u64 P = (1ull << 61) - 1;
static inline u64 add(u64 a, u64 b) { return a + b >= P ? a + b - P : a + b; }
static inline u64 mul(u64 a, u64 b) { auto c = (unsigned __int128)a * b; return add(c & P, c >> 61); }
u64 invert(u64 a) { u64 r = 1; for (u64 e = P - 2; e; e >>= 1, a = mul(a, a)) if (e & 1) r = mul(r, a); return r; }
#define EACH(v, mask) for (int rest = (mask), v; rest && (v = __builtin_ctz(rest), 1); rest &= rest - 1)
#define SIZE __builtin_popcount

int n, pairs, parents[6], siblings[6], descendants[6];
u64 work[15][30], paths[6][12], rows[6][64][6], scales[6][6];

int rank(int height, int width) {
  int top = 0;
  for (int c = 0; c < width && top < height; c++) {
    int r = top;
    while (r < height && !work[r][c]) r++;
    if (r == height) continue;
    if (r != top) std::swap_ranges(work[r] + c, work[r] + width, work[top] + c);
    for (r = top + 1; r < height; r++)
      if (u64 f = work[r][c])
        for (int j = c + 1; j < width; j++) work[r][j] = add(mul(work[r][j], work[top][c]), mul(work[top][j], P - f));
    top++;
  }
  return top;
}

int jacobian_rank(bool scaled) {
  int r = 0, c = 0;
  for (int a = 0; a < n; a++) EACH(b, ((1 << n) - 1) & ~siblings[a] & -(2 << a)) {
    c = 0;
    for (int head = 0; head < n; head++) EACH(tail, parents[head]) {
      int y = head == a ? b : head == b ? a : -1;
      u64 slope = y < 0 ? 0 : rows[y][siblings[y]][tail];
      work[r][c++] = scaled && slope ? mul(slope, scales[head][y]) : slope;
    }
    r++;
  }
  return rank(r, c);
}

bool half_trek_identifiable() {
  int all = (1 << n) - 1, solved = 0;
  for (int previous = -1; previous != solved;) {
    previous = solved;
    EACH(v, all & ~solved) {
      int starts = siblings[v] | 1 << v, reached = 0, r = 0;
      EACH(s, starts) reached |= descendants[s];
      EACH(y, (solved | (all & ~reached)) & ~starts) {
        int c = 0;
        EACH(k, parents[v]) work[r][c++] = rows[y][siblings[y]][k];
        r++;
      }
      if (r >= SIZE(parents[v]) && rank(r, SIZE(parents[v])) == SIZE(parents[v])) solved |= 1 << v;
    }
  }
  return solved == all;
}

int main() {
  std::mt19937_64 random(1);
  u64 code, dimensions = 0, verdicts[3] = {};
  if (scanf("%d", &n) != 1) return 1;
  pairs = n * (n - 1) / 2;
  while (scanf("%lu", &code) == 1) {
    int bit = 3 * pairs, directed = 0, ends[15][2], pair_bit[6][6], order[6] = {0, 1, 2, 3, 4, 5};
    std::fill_n(parents, 6, 0);
    for (int i = 0; i < n; i++) {
      std::fill_n(paths[i], 12, 0);
      paths[i][i] = paths[i][n + i] = 1, descendants[i] = 1 << i;
      for (int j = 0; j < n; j++)
        if (i != j && code >> --bit & 1)
          parents[j] |= 1 << i, descendants[i] |= 1 << j, paths[i][j] = random() % P, directed++;
    }
    for (int a = 0; a < n; a++) for (int b = a + 1; b < n; b++)
      pair_bit[a][b] = pair_bit[b][a] = --bit, ends[bit][0] = a, ends[bit][1] = b;
    for (int k = 0; k < n; k++) {
      u64 scale = invert(paths[k][k]);
      for (int j = 0; j < 2 * n; j++) paths[k][j] = mul(paths[k][j], scale);
      for (int i = 0; i < n; i++) {
        if (descendants[i] >> k & 1) descendants[i] |= descendants[k];
        if (u64 f = i == k ? 0 : paths[i][k])
          for (int j = 0; j < 2 * n; j++) paths[i][j] = add(paths[i][j], mul(paths[k][j], P - f));
      }
    }
    u64 errors[6][6];
    for (int a = 0; a < n; a++) for (int b = 0; b < n; b++) errors[a][b] = errors[b][a] = random() % P, scales[a][b] = random() % P;
    for (int y = 0; y < n; y++) for (int s = 0; s < 1 << n; s++) for (int k = 0, e = s ? __builtin_ctz(s) : y; k < n; k++)
      rows[y][s][k] = add(s ? rows[y][s & (s - 1)][k] : 0, mul(errors[y][e], paths[e][n + k]));
    std::vector<std::vector<int>> symmetries;
    while (std::next_permutation(order, order + n)) {
      bool same = true;
      for (int v = 0; v < n && same; v++) EACH(u, parents[v]) same &= parents[order[v]] >> order[u] & 1;
      if (same) symmetries.emplace_back(order, order + n);
    }
    std::vector<char> saturated(1 << pairs);
    for (int edges = 0; edges < 1 << pairs; edges++) {
      if (std::any_of(symmetries.begin(), symmetries.end(), [&](auto &p) {
        int image = 0;
        EACH(e, edges) image |= 1 << pair_bit[p[ends[e][0]]][p[ends[e][1]]];
        return image > edges;
      })) continue;
      std::fill_n(siblings, 6, 0);
      EACH(e, edges) {
        siblings[ends[e][0]] |= 1 << ends[e][1], siblings[ends[e][1]] |= 1 << ends[e][0];
        saturated[edges] |= saturated[edges ^ 1 << e];
      }
      int equations = pairs - SIZE(edges), found = directed > equations && saturated[edges] ? equations : jacobian_rank(false);
      saturated[edges] = found == equations, dimensions += n + SIZE(edges) + found;
      if (found == directed) verdicts[half_trek_identifiable() ? 0 : 2]++;
      else verdicts[directed <= equations && jacobian_rank(true) == directed ? 2 : 1]++;
    }
  }
  printf("%lu %lu %lu %lu\n", dimensions, verdicts[0], verdicts[1], verdicts[2]);
}
