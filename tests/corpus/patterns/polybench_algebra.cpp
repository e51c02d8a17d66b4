// PolyBench's linear algebra and statistics.
#include <algorithm>
#include <cmath>

#include "tests/corpus/patterns/problem.h"

namespace clv::patterns {
namespace {

// The sum of `term(k)` from `first` to before `end`, in that order.
template <typename Term>
auto sumOver(int first, int end, Term term) {
  decltype(term(0)) sum = 0;
  for (int k = first; k < end; ++k) sum += term(k);
  return sum;
}

// c = alpha a b + beta c, whatever c held if beta is zero.
template <typename T>
void multiply(Array<T> c, Array<T> a, Array<T> b, int ni, int nj, int nk, T alpha = 1, T beta = 0) {
  for (int i = 0; i < ni; ++i) {
    for (int j = 0; j < nj; ++j) {
      T sum = 0;
      for (int k = 0; k < nk; ++k) sum += a(i, k) * b(k, j);
      c(i, j) = beta == 0 ? alpha * sum : alpha * sum + beta * c(i, j);
    }
  }
}

template <typename T>
T rowTimes(Array<T> a, int row, Array<T> x, int n) {
  return sumOver(0, n, [&](int k) { return a(row, k) * x[k]; });
}

template <typename T>
T columnTimes(Array<T> a, int column, Array<T> x, int n) {
  return sumOver(0, n, [&](int k) { return a(k, column) * x[k]; });
}

constexpr auto kGemm = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj"), nk = p.size("nk");
  multiply(p.output("c", nj), p.input("a", nk), p.input("b", nj), ni, nj, nk, p.constant("alpha"),
           p.constant("beta"));
};

constexpr auto kTwoProducts = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj"), nk = p.size("nk"), nl = p.size("nl");
  const Array<T> ab = p.output("AB", nj);
  multiply(ab, p.input("A", nk), p.input("B", nj), ni, nj, nk, p.constant("alpha"));
  multiply(p.output("D", nl), ab, p.input("C", nl), ni, nl, nj, T{1}, p.constant("beta"));
};

constexpr auto kThreeProducts = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj"), nk = p.size("nk"), nl = p.size("nl"), nm = p.size("nm");
  const Array<T> ab = p.output("AB", nj), cd = p.output("CD", nl);
  multiply(ab, p.input("A", nk), p.input("B", nj), ni, nj, nk);
  multiply(cd, p.input("C", nm), p.input("D", nl), nj, nl, nm);
  multiply(p.output("G", nl), ab, cd, ni, nl, nj);
};

constexpr auto kDoitgen = []<typename T>(Problem<T>& p) {
  const int rows = p.size("nr") * p.size("nq"), np = p.size("np");
  const Array<T> a = p.output("a", np), c = p.input("c", np);
  std::vector<T> sums(np);
  for (int row = 0; row < rows; ++row) {
    for (int j = 0; j < np; ++j) sums[j] = sumOver(0, np, [&](int s) { return a(row, s) * c(s, j); });
    for (int j = 0; j < np; ++j) a(row, j) = sums[j];
  }
};

constexpr auto kSymm = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const Array<T> a = p.input("a", ni);
  for (int i = 0; i < ni; ++i) {
    for (int k = i + 1; k < ni; ++k) a(i, k) = a(k, i);
  }
  multiply(p.output("c", nj), a, p.input("b", nj), ni, nj, ni, p.constant("alpha"), p.constant("beta"));
};

constexpr auto kTrmm = []<typename T>(Problem<T>& p) {
  const int ni = p.size("ni"), nj = p.size("nj");
  const T alpha = p.constant("alpha");
  const Array<T> a = p.input("a", ni), b = p.input("b", nj), c = p.output("c", nj);
  for (int i = 0; i < ni; ++i) {
    for (int j = 0; j < nj; ++j) {
      T sum = b(i, j);
      for (int k = i + 1; k < ni; ++k) sum += a(k, i) * b(k, j);
      c(i, j) = alpha * sum;
    }
  }
};

// The lower triangle of c = alpha S + beta c, where S sums `term(i, j, k)` over k.
template <typename T, typename Term>
void updateLowerTriangle(Problem<T>& p, Term term) {
  const int n = p.size("ni"), nk = p.size("nk");
  const T alpha = p.constant("alpha"), beta = p.constant("beta");
  const Array<T> c = p.output("c", n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j)
      c(i, j) = alpha * sumOver(0, nk, [&](int k) { return term(i, j, k); }) + beta * c(i, j);
  }
}

constexpr auto kSyrk = []<typename T>(Problem<T>& p) {
  const Array<T> a = p.input("a", p.size("nk"));
  updateLowerTriangle(p, [&](int i, int j, int k) { return a(i, k) * a(j, k); });
};

constexpr auto kSyr2k = []<typename T>(Problem<T>& p) {
  const Array<T> a = p.input("a", p.size("nk")), b = p.input("b", p.size("nk"));
  updateLowerTriangle(p, [&](int i, int j, int k) { return a(i, k) * b(j, k) + b(i, k) * a(j, k); });
};

constexpr auto kAtax = []<typename T>(Problem<T>& p) {
  const int m = p.size("m"), n = p.size("n");
  const Array<T> a = p.input("a", n), x = p.input("x"), ax = p.output("ax"), y = p.output("y");
  for (int i = 0; i < m; ++i) ax[i] = rowTimes(a, i, x, n);
  for (int j = 0; j < n; ++j) y[j] = columnTimes(a, j, ax, m);
};

constexpr auto kBicg = []<typename T>(Problem<T>& p) {
  const int m = p.size("m"), n = p.size("n");
  const Array<T> a = p.input("a", n), q = p.output("q"), s = p.output("s");
  for (int i = 0; i < m; ++i) q[i] = rowTimes(a, i, p.input("p"), n);
  for (int j = 0; j < n; ++j) s[j] = columnTimes(a, j, p.input("r"), m);
};

constexpr auto kMvt = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = p.input("a", n), x1 = p.output("x1"), x2 = p.output("x2");
  for (int i = 0; i < n; ++i) x1[i] += rowTimes(a, i, p.input("y1"), n);
  for (int j = 0; j < n; ++j) x2[j] += columnTimes(a, j, p.input("y2"), n);
};

constexpr auto kGesummv = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const T alpha = p.constant("alpha"), beta = p.constant("beta");
  const Array<T> a = p.input("a", n), b = p.input("b", n), x = p.input("x"), y = p.output("y");
  for (int i = 0; i < n; ++i) y[i] = alpha * rowTimes(a, i, x, n) + beta * rowTimes(b, i, x, n);
};

constexpr auto kGemver = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const T alpha = p.constant("alpha"), beta = p.constant("beta");
  const Array<T> a = p.output("a", n), x = p.output("x"), w = p.output("w"), y = p.input("y"),
                 z = p.input("z");
  const Array<T> u1 = p.input("u1"), v1 = p.input("v1"), u2 = p.input("u2"), v2 = p.input("v2");
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) a(i, j) += u1[i] * v1[j] + u2[i] * v2[j];
  }
  for (int j = 0; j < n; ++j) x[j] += beta * columnTimes(a, j, y, n) + z[j];
  for (int i = 0; i < n; ++i) w[i] += alpha * rowTimes(a, i, x, n);
};

constexpr auto kSaxpy = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const T alpha = p.constant("alpha");
  const Array<T> x = p.input("x"), y = p.output("y");
  for (int i = 0; i < n; ++i) y[i] += alpha * x[i];
};

// The observations with their common signal, less the mean of each column.
template <typename T>
Array<T> centredData(Problem<T>& p) {
  const int m = p.size("m"), n = p.size("n");
  const Array<T> data = p.input("data", m), signal = p.input("signal"), mean = p.output("mean");
  for (int j = 0; j < m; ++j) {
    for (int k = 0; k < n; ++k) data(k, j) += signal[k];
    mean[j] = sumOver(0, n, [&](int k) { return data(k, j); }) / n;
    for (int k = 0; k < n; ++k) data(k, j) -= mean[j];
  }
  return data;
}

template <typename T>
T productOfColumns(Array<T> a, int i, int j, int rows) {
  return sumOver(0, rows, [&](int k) { return a(k, i) * a(k, j); });
}

constexpr auto kCovariance = []<typename T>(Problem<T>& p) {
  const int m = p.size("m"), n = p.size("n");
  const Array<T> data = centredData(p), out = p.output("out", m);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j <= i; ++j) out(i, j) = out(j, i) = productOfColumns(data, i, j, n) / (n - 1);
  }
};

constexpr auto kCorrelation = []<typename T>(Problem<T>& p) {
  const int m = p.size("m"), n = p.size("n");
  const Array<T> data = centredData(p), deviation = p.output("deviation"), out = p.output("out", m);
  for (int j = 0; j < m; ++j) {
    deviation[j] = std::sqrt(productOfColumns(data, j, j, n) / n);
    if (deviation[j] <= 0.125) deviation[j] = 1;
  }
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < m; ++j)
      out(i, j) = productOfColumns(data, i, j, n) / (n * deviation[i] * deviation[j]);
  }
};

template <typename T>
Array<T> madeDominant(Problem<T>& p, Array<T> a) {
  for (int d = 0; d < p.size("n"); ++d) a(d, d) += p.constant("lift");
  return a;
}

// Doolittle's method, a row at a time.
template <typename T>
Array<T> factoredIntoLu(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = madeDominant(p, p.output("a", n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      for (int k = 0; k < std::min(i, j); ++k) a(i, j) -= a(i, k) * a(k, j);
      if (j < i) a(i, j) /= a(j, j);
    }
  }
  return a;
}

constexpr auto kLu = []<typename T>(Problem<T>& p) { factoredIntoLu(p); };

constexpr auto kLudcmp = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = factoredIntoLu(p), y = p.input("b"), x = p.output("x");
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) y[i] -= a(i, j) * y[j];
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = n - 1; j > i; --j) y[i] -= a(i, j) * x[j];
    x[i] = y[i] / a(i, i);
  }
};

constexpr auto kCholesky = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = madeDominant(p, p.output("a", n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      for (int k = 0; k < j; ++k) a(i, j) -= a(i, k) * a(j, k);
      if (j < i) a(i, j) /= a(j, j);
    }
    a(i, i) = std::sqrt(a(i, i));
  }
};

constexpr auto kTrisolv = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> a = madeDominant(p, p.output("a", n)), b = p.input("b"), x = p.output("x");
  for (int i = 0; i < n; ++i) {
    x[i] = b[i];
    for (int j = 0; j < i; ++j) x[i] -= a(i, j) * x[j];
    x[i] /= a(i, i);
  }
};

constexpr auto kGramSchmidt = []<typename T>(Problem<T>& p) {
  const int m = p.size("rows"), n = p.size("n");
  const Array<T> a = madeDominant(p, p.output("a", n)), q = p.output("q", n), r = p.output("r", n);
  for (int j = 0; j < n; ++j) {
    for (int k = 0; k < j; ++k) {
      r(k, j) = sumOver(0, m, [&](int i) { return q(i, k) * a(i, j); });
      for (int i = 0; i < m; ++i) a(i, j) -= q(i, k) * r(k, j);
    }
    r(j, j) = std::sqrt(productOfColumns(a, j, j, m));
    for (int i = 0; i < m; ++i) q(i, j) = a(i, j) / r(j, j);
  }
};

constexpr auto kDurbin = []<typename T>(Problem<T>& p) {
  const int n = p.size("n");
  const Array<T> r = p.input("r"), y = p.output("y");
  std::vector<T> next(n);
  T alpha = y[0] = -r[0], beta = 1;
  for (int k = 1; k < n; ++k) {
    beta *= 1 - alpha * alpha;
    alpha = -(r[k] + sumOver(0, k, [&](int i) { return r[k - 1 - i] * y[i]; })) / beta;
    for (int i = 0; i < k; ++i) next[i] = y[i] + alpha * y[k - 1 - i];
    for (int i = 0; i < k; ++i) y[i] = next[i];
    y[k] = alpha;
  }
};

const Sequential kPolybenchAlgebra{
    textbook("polybench/gemm", kGemm),
    textbook("polybench/2mm", kTwoProducts),
    textbook("polybench/3mm", kThreeProducts),
    textbook("polybench/doitgen", kDoitgen),
    textbook("polybench/symm", kSymm),
    textbook("polybench/trmm", kTrmm),
    textbook("polybench/syrk", kSyrk),
    textbook("polybench/syr2k", kSyr2k),
    textbook("polybench/atax", kAtax),
    textbook("polybench/bicg", kBicg),
    textbook("polybench/mvt", kMvt),
    textbook("polybench/gesummv", kGesummv),
    textbook("polybench/gemver", kGemver),
    textbook("polybench/saxpy", kSaxpy),
    textbook("polybench/covariance", kCovariance),
    textbook("polybench/correlation", kCorrelation),
    textbook("polybench/lu", kLu),
    textbook("polybench/ludcmp", kLudcmp),
    textbook("polybench/cholesky", kCholesky),
    textbook("polybench/trisolv", kTrisolv),
    textbook("polybench/gramschmidt", kGramSchmidt),
    textbook("polybench/durbin", kDurbin),
};

}  // namespace
}  // namespace clv::patterns
