// RUN: %check %s | FileCheck %s
// CHECK: several_sources/k: pass

// Two sources that are compiled apart and linked. Each has its own macro and its own static function of one name.
#define STEP 3
typedef struct { uint sum; float4 scale; } State;
extern constant uint weights[4];
State advance(State state, global const uint *in, local uint *shared);
static uint own(uint x) { return x + STEP; }

kernel void k(global const uint *in, global uint *sums, global float4 *scales) {
  local uint shared[256];
  size_t at = get_global_id(0);
  State state = {own(in[at]) * weights[at % 4], scales[at]};
  state = advance(state, in, shared);
  sums[at] = state.sum;
  scales[at] = state.scale;
}

// clverdict: source
#define STEP 5
typedef struct { uint sum; float4 scale; } State;
constant uint weights[4] = {2, 3, 5, 7};
static uint own(uint x) { return x * STEP; }

State advance(State state, global const uint *in, local uint *shared) {
  size_t mine = get_local_id(0);
  shared[mine] = own(in[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  state.sum += shared[get_local_size(0) - 1 - mine];
  state.scale = state.scale.wzyx * 2;
  return state;
}
