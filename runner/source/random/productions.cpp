#include "runner/source/random/productions.h"

namespace clv::random {
namespace {

using enum Feature;

constexpr Production kValues[] = {
    {"($e {+;-} $e)", kWraps},
    {"($e {+;-} $k)", kWraps},
    {"($e * {$e;$p;$k})", kMultiplies},
    {"($e * $p + $e)", kMultiplies},
    {"(-$e)", kWraps},
    {"(($e >> 2) {+;-} ($e >> 2))", kSigned},
    {"(($e % #11) * ($e % #11))", kSigned},
    {"(-($e >> 1))", kSigned},
    {"(($T)($s {+;-;*} $s))", kInteger | kScalar},
    {"($e {^;&;|} $e)", kInteger},
    {"($e ^ $e)", kInteger},
    {"($e {^;&;|} $k)", kInteger},
    {"(~$e)", kInteger},
    {"($e >> {$n;$n;$e})", kInteger},
    {"($e << {$n;$n;$e})", kUnsigned},
    {"($a << $n | $a >> $n)", kUnsigned},
    {"(($a & $k) | ($e & ~$a))", kInteger},
    {"($e {/;%} $p)", kInteger},
    {"($e {/;%} -$p)", kSigned | kScalar},
    {"($e {/;%} ($e | #1))", kUnsigned},
    {"($e {/;%} (($e & #63) + #1))", kInteger},
    {"($a > 0 ? $e {/;%} $a : $e)", kInteger | kScalar},
    {"($c ? $e : $e)", kComparable},
    {"($c ? $k : $k)", kScalar | kComparable},
    {"($a {<;>;<=;>=} $b ? $a : $b)", kComparable},
    {"($a > $b ? $a - $b : {$b - $a;#0})", kUnsigned},
    {"($e {<;>;==;!=} $e ? $e : $e)", kVector | kComparable},
    {"(($T)$c)", kScalar},
    {"as_$T($e {<;>;<=;>=;==;!=} $e)", kInteger | kVector},
    {"as_$T(($e < $e) {&&;||} {;!}$i)", kInteger | kVector},
    {"(($T)$o)", kScalar},
    {"convert_$T($o)", kVector},
    {"as_$T({$u;$i})", kInteger},
    {"convert_$T_sat($o)", kInteger, Builtins},
    {"convert_$T_sat{;;_rte;_rtp;_rtn}($f)", kInteger | kMeetsFloats},
    {"as_$T(abs($e))", kInteger, Builtins},
    {"as_$T(abs_diff($e, $e))", kInteger, Builtins},
    {"{add;sub}_sat($e, $e)", kInteger, Builtins},
    {"{;r}hadd($e, $e)", kInteger, Builtins},
    {"{min;max}($e, $e)", kInteger, Builtins},
    {"clamp($e, ($T)#1, ($T)#100)", kInteger, Builtins},
    {"{clz;popcount}($e)", kInteger, Builtins},
    {"mul_hi($e, $e)", kInteger, Builtins},
    {"mad_hi($e, $e, $e)", kUnsigned, Builtins},
    {"rotate($e, $e)", kInteger, Builtins},
    {"mul24($e >> 17, $e >> 17)", kInteger | kWord, Builtins},
    {"mad24($e >> 20, $e >> 16, $e >> 2)", kInteger | kWord, Builtins},
    {"upsample($h, $g)", kInteger | kHalves, Builtins},
    {"bitselect($e, $e, $e)", kInteger, Builtins},
    {"select($e, $e, {$i;$u})", kComparable, Builtins},
    {"shuffle($e, {$m;$u})", kShuffles, Builtins},
    {"shuffle2($e, $e, {$m;$u})", kShuffles, Builtins},
    {"($e {+;-} $e)", kFloat},
    {"($e * $k)", kFloat},
    {"($l * $k {+;-} $e)", kFloat},
    {"($l * $l)", kFloat},
    {"(-$e)", kFloat},
    {"(($T)$s)", kFloat},
    {"convert_$T($f)", kFloat},
    {"{fabs;floor;ceil;trunc;rint;round}($e)", kFloat, Builtins},
    {"{fmin;fmax;fdim;copysign}($e, $e)", kFloat, Builtins},
    {"fma($l, $k, $e)", kFloat, Builtins},
    {"fmod($e, ($T)$p)", kFloat, Builtins},
    {"ldexp($e, $s % 4)", kFloat, Builtins},
    {"($e / $p)", kFloat, InexactFloats},
    {"($e / (fabs($e) + #1))", kFloat, InexactFloats},
    {"{sqrt;rsqrt;log;cbrt}(fabs($e) + #1)", kFloat, InexactFloats},
    {"{atan;erf;asinh}($e)", kFloat, InexactFloats},
    {"hypot($e, $e)", kFloat, InexactFloats},
};

constexpr Production kConditions[] = {
    {"($e {<;>;<=;>=} $e)", kScalar | kComparable},
    {"($e {<;>;<=;>=;!=} $k)", kScalar | kComparable},
    {"(($e & {1;3;$k}) {==;!=} 0)", kScalar | kInteger},
    {"($e % {2;3;5} {==;!=} {0;1})", kScalar | kInteger},
    {"($s {<;>;<=;>=;==;!=} $s)"},
    {"(n {<;>;==;!=} {1;2;3;4})"},
    {"(lid {==;!=} {0;0;1;size - 1})"},
    {"(lid {<;>=} {n;size / 2;3})"},
    {"(lid % {2;3;4} {==;!=} {0;1})"},
    {"($d {<;>;<=;>=} {p;n;$s})"},
    {"($c && $c)"},
    {"($c || $c)"},
    {"(!$c)"},
    {"($c {^;&;|;==} $c)"},
    {"{any;all}($e {<;>;!=} $e)", kVector | kComparable},
    {"{any;all}($e)", kSigned, Builtins},
    {"{isless;isgreaterequal;islessgreater}($e, $e)", kFloat | kScalar | kComparable, Builtins},
};

constexpr Production kSmalls[] = {
    {"((int)($e & {3;15;255}))", kInteger | kScalar},
    {"((int)($e % {7;100}))", kInteger | kScalar},
    {"((int)({char;uchar})$e)", kInteger | kScalar},
    {"($s {+;-} $s)"},
    {"($s {/;%} {2;3;4})"},
    {"{min;max}($s, $s)"},
    {"((int)get_{local;global}_id({0;0;1;2}))"},
    {"((int)get_{group_id;num_groups;local_size;global_size}({0;0;1;2}))"},
};

constexpr Production kAddresses[] = {
    {"gid"},
    {"lid"},
    {"{group;n}"},
    {"gid {+;*} {1;2;3;n}"},
    {"{gid;lid} {/;%;^} {2;3}"},
    {"size - 1 - lid"},
    {"get_global_id(0) + {0;n;get_global_id(1)}"},
    {"(uchar)({gid;lid;get_global_id(0)} {+ 250;- 3;+ m;* 37})"},
    {"(char)({gid;lid;get_global_id(0)} + {120;125}) + 128"},
    {"({gid;get_global_id(0)} + m) {& 15;% 32;& 255}"},
    {"$s & 63"},
    {"$e % 61", kUnsigned | kScalar},
};

}  // namespace

std::span<const Production> valueProductions() { return kValues; }
std::span<const Production> conditionProductions() { return kConditions; }
std::span<const Production> smallProductions() { return kSmalls; }
std::span<const Production> addressProductions() { return kAddresses; }

}  // namespace clv::random
