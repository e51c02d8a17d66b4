// PolyBench's stencils and dynamic programming.
#include <algorithm>

#include "tests/corpus/patterns/problem.h"

namespace clv::patterns {
namespace {

constexpr auto kJacobi1d = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = p.output("a"), b = p.output("b");
  for (int t = 0; t < p.size("rounds"); ++t) {
    for (int i = 1; i < n - 1; ++i) b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
    for (int i = 1; i < n - 1; ++i) a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3;
  }
};

constexpr auto kJacobi2d = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const auto sweep = [&](Array<T> to, Array<T> from) {
    for (int i = 1; i < ni - 1; ++i) {
      for (int j = 1; j < nj - 1; ++j)
        to(i, j) = (from(i, j) + from(i, j - 1) + from(i, j + 1) + from(i - 1, j) + from(i + 1, j)) / 5;
    }
  };
  for (int t = 0; t < p.size("rounds"); ++t) {
    sweep(p.output("b", nj), p.input("a", nj));
    sweep(p.output("a", nj), p.input("b", nj));
  }
};

constexpr auto kSeidel2d = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const Array<T> a = p.output("a", nj);
  for (int t = 0; t < p.size("rounds"); ++t) {
    for (int i = 1; i < ni - 1; ++i) {
      for (int j = 1; j < nj - 1; ++j) {
        a(i, j) = (a(i - 1, j - 1) + a(i - 1, j) + a(i - 1, j + 1) + a(i, j - 1) + a(i, j) + a(i, j + 1) +
                   a(i + 1, j - 1) + a(i + 1, j) + a(i + 1, j + 1)) /
                  9;
      }
    }
  }
};

// Thomas's algorithm for (1 + 2 r) x[k] - r (x[k - 1] + x[k + 1]) = d[k]. `x` comes as d between the two
// known ends.
template <typename T>
void solveTridiagonal(std::vector<T>& x, T r) {
  const int last = static_cast<int>(x.size()) - 1;
  std::vector<T> inversePivots(last);
  for (int k = 1; k < last; ++k) {
    inversePivots[k] = 1 / (1 + 2 * r - r * r * inversePivots[k - 1]);
    x[k] = (x[k] + r * x[k - 1]) * inversePivots[k];
  }
  for (int k = last - 1; k > 0; --k) x[k] += r * inversePivots[k] * x[k + 1];
}

constexpr auto kAdi = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const T r = p.argument("ratio");
  const Array<T> u = p.output("u", nj), v = p.output("v", nj);
  std::vector<T> column(ni), row(nj);
  for (int t = 0; t < p.size("rounds"); ++t) {
    for (int j = 1; j < nj - 1; ++j) {
      column.front() = v(0, j);
      column.back() = v(ni - 1, j);
      for (int i = 1; i < ni - 1; ++i) column[i] = (1 - 2 * r) * u(i, j) + r * (u(i, j - 1) + u(i, j + 1));
      solveTridiagonal(column, r);
      for (int i = 0; i < ni; ++i) v(i, j) = column[i];
    }
    for (int i = 1; i < ni - 1; ++i) {
      row.front() = u(i, 0);
      row.back() = u(i, nj - 1);
      for (int j = 1; j < nj - 1; ++j) row[j] = (1 - 2 * r) * v(i, j) + r * (v(i - 1, j) + v(i + 1, j));
      solveTridiagonal(row, r);
      for (int j = 0; j < nj; ++j) u(i, j) = row[j];
    }
  }
};

constexpr auto kFdtd2d = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const Array<T> ex = p.output("ex", nj), ey = p.output("ey", nj), hz = p.output("hz", nj);
  const Array<T> drive = p.input("drive");
  for (int t = 0; t < p.size("rounds"); ++t) {
    for (int j = 0; j < nj; ++j) ey(0, j) = drive[t];
    for (int i = 1; i < ni; ++i) {
      for (int j = 0; j < nj; ++j) ey(i, j) -= 0.5F * (hz(i, j) - hz(i - 1, j));
    }
    for (int i = 0; i < ni; ++i) {
      for (int j = 1; j < nj; ++j) ex(i, j) -= 0.5F * (hz(i, j) - hz(i, j - 1));
    }
    for (int i = 0; i < ni - 1; ++i) {
      for (int j = 0; j < nj - 1; ++j) hz(i, j) -= 0.7F * (ex(i, j + 1) - ex(i, j) + ey(i + 1, j) - ey(i, j));
    }
  }
};

constexpr auto kFdtd2dApml = []<typename T>(Problem<T>& p) {
  const int nx = p.size("nx"), ny = p.size("ny"), nz = p.size("nz");
  const T courant = p.argument("courant"), reluctivity = p.argument("reluctivity");
  const Array<T> hz = p.output("hz", nx), bz = p.output("bz", nx), ex = p.input("ex", nx),
                 ey = p.input("ey", nx);
  const Array<T> exEdge = p.input("ex_edge", nx), eyEdge = p.input("ey_edge", ny);
  const Array<T> xMinus = p.input("x_minus"), yMinus = p.input("y_minus"), zMinus = p.input("z_minus");
  const Array<T> xPlus = p.input("x_plus"), yPlus = p.input("y_plus"), zPlus = p.input("z_plus");
  for (int z = 0; z < nz; ++z) {
    for (int y = 0; y < ny; ++y) {
      const int row = z * ny + y;
      for (int x = 0; x < nx; ++x) {
        const T exNext = y + 1 < ny ? ex(row + 1, x) : exEdge(z, x);
        const T eyNext = x + 1 < nx ? ey(row, x + 1) : eyEdge(z, y);
        const T curl = ex(row, x) - exNext + eyNext - ey(row, x);
        const T flux = (yMinus[y] * bz(row, x) - courant * curl) / yPlus[y];
        const T change = reluctivity * (zPlus[z] * flux - zMinus[z] * bz(row, x));
        hz(row, x) = (xMinus[x] * hz(row, x) + change) / xPlus[x];
        bz(row, x) = flux;
      }
    }
  }
};

constexpr auto kFloydWarshall = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> path = p.output("path", n);
  for (int k = 0; k < n; ++k) {
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) path(i, j) = std::min(path(i, j), path(i, k) + path(k, j));
    }
  }
};

constexpr auto kDynprog = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> cost = p.output("cost", n), weights = p.input("weights", n);
  for (int i = n - 2; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) {
      T splits = 0;
      for (int k = i + 1; k < j; ++k) splits += cost(i, k) + cost(k, j);
      cost(i, j) = splits + weights(i, j);
    }
  }
};

constexpr auto kRegDetect = []<typename T>(Problem<T>& p) {
  const int n = p.size("n"), length = p.size("length");
  const Array<T> tangent = p.input("tangent", n), sums = p.output("sums", length);
  const Array<T> mean = p.output("mean", n), path = p.output("path", n);
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) {
      sums(j * n + i, 0) = tangent(j, i);
      for (int c = 1; c < length; ++c) sums(j * n + i, c) = sums(j * n + i, c - 1) + tangent(j, i);
      mean(j, i) = sums(j * n + i, length - 1);
      path(j, i) = j == 0 ? mean(j, i) : path(j - 1, i - 1) + mean(j, i);
    }
  }
};

const Sequential kPolybenchGrids{
    textbook("polybench/jacobi-1d", kJacobi1d),
    textbook("polybench/jacobi-2d", kJacobi2d),
    textbook("polybench/seidel-2d", kSeidel2d),
    textbook("polybench/adi", kAdi),
    textbook("polybench/fdtd-2d", kFdtd2d),
    textbook("polybench/fdtd-2d-apml", kFdtd2dApml),
    textbook("polybench/floyd-warshall", kFloydWarshall),
    textbook("polybench/dynprog", kDynprog),
    textbook("polybench/reg_detect", kRegDetect),
};

}  // namespace
}  // namespace clv::patterns
