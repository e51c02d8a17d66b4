"""Small jobs for the libraries that scripts/applications records. Debian's Python runs them: workloads.py NAME."""
import ctypes
import functools
import importlib
import sys
from ctypes import byref, c_float, c_size_t, c_void_p
from typing import Any

# By name, since the type checker has none of them.
load = importlib.import_module
numpy = load("numpy")


def noise(*shape: int, dtype: str = "float32") -> Any:
    return numpy.random.default_rng(shape).uniform(-1, 1, shape).astype(dtype)


@functools.cache  # Intel's driver disowns a context that only a queue holds
def first_context() -> Any:
    cl = load("pyopencl")
    return cl.Context(cl.get_platforms()[0].get_devices()[:1])


def first_queue() -> Any:
    return load("pyopencl").CommandQueue(first_context())


def pyopencl() -> None:
    queue = first_queue()
    array, math, algorithm, scan = (load(f"pyopencl.{name}") for name in ("array", "clmath", "algorithm", "scan"))
    x, y = (array.to_device(queue, values) for values in noise(2, 3000))
    keys = array.to_device(queue, (noise(3000) * 500 + 500).astype("int32"))
    x += 2 * y
    positive, count, _ = algorithm.copy_if(x, "ary[i] > 0")
    (ordered,), _ = algorithm.RadixSort(queue.context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])(
        keys, key_bits=10)
    results = [x * y, x / (abs(y) + 1), math.sin(x), math.exp(y), math.sqrt(abs(x)), array.if_positive(x, x, y),
               array.take(x, keys), array.sum(keys), array.dot(x, y), array.max(x), positive[:int(count.get())],
               ordered, scan.InclusiveScanKernel(queue.context, "int32", "a + b", neutral="0")(keys.copy()),
               load("pyopencl.clrandom").PhiloxGenerator(queue.context, seed=1).uniform(queue, 1024, "float32")]
    print(*(result.get().sum() for result in results))


def opencv() -> None:
    cv = load("cv2")
    if not cv.ocl.useOpenCL():
        sys.exit("OpenCV found no OpenCL device")
    colour = cv.UMat((noise(96, 128, 3) * 127 + 128).astype("uint8"))
    grey = cv.cvtColor(colour, cv.COLOR_BGR2GRAY)
    blurred = cv.GaussianBlur(grey, (5, 5), 1.2)
    turn = cv.getRotationMatrix2D((64, 48), 20, 1)
    real = cv.UMat(noise(96, 128))
    results = [cv.cvtColor(colour, cv.COLOR_BGR2HSV), cv.resize(colour, (80, 60)), cv.Sobel(grey, cv.CV_16S, 1, 0),
               cv.blur(grey, (3, 3)), cv.medianBlur(grey, 3), cv.dilate(grey, numpy.ones((3, 3), "uint8")),
               cv.threshold(grey, 128, 255, cv.THRESH_BINARY)[1], cv.equalizeHist(blurred), cv.Canny(blurred, 20, 60),
               cv.warpAffine(grey, turn, (128, 96)), cv.pyrDown(grey), cv.transpose(grey), cv.flip(grey, 1),
               cv.absdiff(grey, blurred), cv.addWeighted(grey, 0.25, blurred, 0.75, 0), cv.integral(grey),
               cv.exp(real), cv.magnitude(real, real)]
    print(cv.minMaxLoc(blurred), cv.sumElems(grey), *(result.get().sum() for result in results))


def call(function: Any, *arguments: Any) -> None:
    if status := function(*arguments):
        sys.exit(f"{function.__name__} returned {status}")


def clblast() -> None:
    queue = first_queue()
    library = ctypes.CDLL("libclblast.so.1")
    n = 64
    a, b, c, x, y, scalar = arrays = [load("pyopencl.array").to_device(queue, values) for values in noise(6, n * n)]
    row_major, plain, transposed = 101, 111, 112
    size, length, half = c_size_t(n), c_size_t(n * n), c_float(0.5)

    def at(array: Any, *stride: int) -> list[Any]:
        return [c_void_p(array.data.int_ptr), *map(c_size_t, (0, *stride))]

    for name, *arguments in [
            ("Saxpy", length, half, *at(x, 1), *at(y, 1)),
            ("Sscal", c_size_t(1000), half, *at(x, 2)),
            ("Sdot", length, *at(scalar), *at(x, 1), *at(y, 1)),
            ("Snrm2", length, *at(scalar), *at(y, 1)),
            ("Sgemv", row_major, plain, size, size, half, *at(a, n), *at(x, 1), half, *at(y, 1)),
            ("Sger", row_major, size, size, half, *at(x, 1), *at(y, 1), *at(a, n)),
            ("Somatcopy", row_major, transposed, size, size, half, *at(a, n), *at(b, n)),
            ("Sgemm", row_major, plain, plain, size, size, size, half, *at(a, n), *at(b, n), half, *at(c, n))]:
        call(library["CLBlast" + name], *arguments, byref(c_void_p(queue.int_ptr)), None)
    print(*(array.get().sum() for array in arrays))
    call(library.CLBlastClearCache)


def clfft() -> None:
    queue = first_queue()
    library = ctypes.CDLL("libclFFT.so.2")
    queues = byref(c_void_p(queue.int_ptr))
    forward, backward = -1, 1
    call(library.clfftSetup, None)
    # For some lengths, such as 1024, clFFT mixes pointer types, which newer compilers refuse.
    for lengths in [(64,), (360,), (512,), (32, 16)]:
        data = load("pyopencl.array").to_device(queue, noise(*lengths, 2))
        plan = c_size_t()
        call(library.clfftCreateDefaultPlan, byref(plan), c_void_p(queue.context.int_ptr), len(lengths),
             (c_size_t * len(lengths))(*lengths))
        call(library.clfftBakePlan, plan, 1, queues, None, None)
        for direction in (forward, backward):
            call(library.clfftEnqueueTransform, plan, direction, 1, queues, 0, None, None,
                 byref(c_void_p(data.data.int_ptr)), None, None)
            print(data.get().sum())
        call(library.clfftDestroyPlan, byref(plan))
    call(library.clfftTeardown)


if __name__ == "__main__":
    {"pyopencl": pyopencl, "opencv": opencv, "clblast": clblast, "clfft": clfft}[sys.argv[1]]()
