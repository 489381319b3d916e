#include "workloads.h"

// One step of a radix sort: each key's rank, from ballots, a scan within the wave, and counts in LDS.
WORKLOAD(radix_rank, 128, u16) {
  SHARED u32 counts[4][16];
  u32 wave = THREAD(x) / WAVE_SIZE, lane = LANE();
  if (THREAD(x) < 64) counts[THREAD(x) / 16][THREAD(x) % 16] = 0;
  BARRIER();
  u32 digit = (a[INDEX(x)] ^ b[INDEX(x)] >> 3) >> n / 8 & 15;
  u64 alike = __builtin_amdgcn_read_exec();
  UNROLLED(bit, 4) {
    u64 set = __builtin_amdgcn_uicmp(digit >> bit & 1, 0, 33);
    alike &= digit >> bit & 1 ? set : ~set;
  }
  u32 before = __builtin_popcountl(alike & (1ul << lane) - 1);
  if (!before) counts[wave][digit] = __builtin_popcountl(alike);
  BARRIER();
  u32 own = 0;
  if (lane < 16) UNROLLED(w, 4) own += counts[w][lane];
  u32 scanned = own;
  UNROLLED(i, 4) {
    u32 other = __builtin_amdgcn_ds_bpermute((lane - (1 << i)) << 2, scanned);
    scanned += lane >= 1 << i ? other : 0;
  }
  u32 rank = __builtin_amdgcn_ds_bpermute(digit << 2, scanned - own) + before;
  for (u32 w = 0; w < wave; w++) rank += counts[w][digit];
  out[128 * GROUP(x) + rank] = THREAD(x);
}
