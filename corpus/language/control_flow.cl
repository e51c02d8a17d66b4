// RUN: %check %s | FileCheck %s
// CHECK: control_flow/cases: pass
// CHECK: control_flow/early_exits: pass
// CHECK: control_flow/short_circuit: pass

kernel void cases(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  uint value = in[at];
  switch (at % 6) {
    case 0: value += 3;  // falls through
    case 1: value ^= 0x55; break;
    case 2:
    case 4: value <<= 2; break;
    default: value = ~value;
  }
  out[at] = value;
}

kernel void early_exits(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  uint total = 0;
  for (uint row = 0; row < 6; ++row) {
    if ((at + row) % 3 == 0) continue;
    for (uint column = 0;; ++column) {
      if (column > row) break;
      if (row * column == at % 23 + 1) goto done;
      total += in[at] >> column;
    }
  }
  total = ~total;
done:
  out[at] = total;
}

// The right operand must not be evaluated when the left one decides.
kernel void short_circuit(global uint *out) {
  uint at = get_global_id(0), calls = 0;
  bool both = (at & 1) && (++calls, at & 2);
  bool either = (at & 4) || (calls += 2, at & 8);
  out[at] = calls << 2 | both << 1 | either;
}
