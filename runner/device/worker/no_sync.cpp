// PoCL waits for the disk twice for each kernel, over files that go with this process. A driver finds these
// two functions before the C library's.
extern "C" {

int fsync(int /*file*/) { return 0; }
int fdatasync(int /*file*/) { return 0; }
}
