// RUN: %check %s | FileCheck %s
// CHECK: structs/by_value: pass
// CHECK: structs/padded: pass
// CHECK: structs/punned: pass

typedef struct {
  uchar tag;
  ushort weights[3];
  uint2 corner;
} Record;

Record reversed(Record record) {
  ushort first = record.weights[0];
  record.weights[0] = record.weights[2];
  record.weights[2] = first;
  record.corner = record.corner.yx;
  return record;
}

// The callee changes its own copy only.
kernel void by_value(Record record, global uint *out) {
  uint at = get_global_id(0);
  Record changed = reversed(record);
  out[at] = record.weights[at % 3] + 3u * changed.weights[at % 3] + changed.corner.x * record.tag;
}

kernel void padded(global const Record *in, global Record *out) {
  size_t at = get_global_id(0);
  out[at] = reversed(in[at]);
  out[at].tag = at;
}

kernel void punned(global const float *in, global uint *out) {
  size_t at = get_global_id(0);
  union {
    float number;
    uint bits;
  } both = {.number = in[at]};
  out[at] = both.bits >> 20;
}
