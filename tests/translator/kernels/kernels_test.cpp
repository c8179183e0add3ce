#include "harness/check.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace musaport::test {
namespace {

using testing::ContainsRegex;
using testing::StartsWith;

/// No MUSA card has this instruction, and nothing emulates it.
constexpr const char *blockingPtx = "asm volatile(\"tcgen05.wait::ld.sync.aligned;\");";
constexpr const char *emulatedPtx =
    "unsigned r; asm volatile(\"ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];\" : "
    "\"=r\"(r) : \"r\"(0));";

class Kernels : public CheckTest {
protected:
  /// The words BLOCKS and EMULATES in the files stand for those statements.
  const llvm::json::Object &assess(Files files, std::vector<std::string> options = {}) {
    for (std::string &text : llvm::make_second_range(files))
      for (const auto &[word, code] : {std::pair("BLOCKS", blockingPtx), {"EMULATES", emulatedPtx}})
        text = llvm::join(llvm::split(text, word), code);
    options.insert(options.end(), {"--format", "json"});
    report_ = llvm::cantFail(llvm::json::parse(check(files, options).out));
    return *report_.getAsObject();
  }

  static std::string textOf(const llvm::json::Value &object, llvm::StringRef key) {
    const llvm::json::Value &value = *object.getAsObject()->get(key);
    return value.getAsString() ? value.getAsString()->str()
                               : std::to_string(value.getAsInteger().value_or(-1));
  }

  /// The values of some keys in each object of an array.
  static std::vector<std::string> rowsOf(const llvm::json::Array &array,
                                         llvm::ArrayRef<llvm::StringRef> keys) {
    std::vector<std::string> rows;
    for (const llvm::json::Value &object : array)
      rows.push_back(llvm::join(
          llvm::map_range(keys, [&](llvm::StringRef key) { return textOf(object, key); }), " "));
    return rows;
  }

  std::vector<std::string> statuses(Files files, std::vector<std::string> options = {}) {
    return rowsOf(*assess(std::move(files), std::move(options)).getArray("kernels"),
                  {"name", "status"});
  }
  std::vector<std::string> statusesIn(const std::string &code) {
    return statuses({{"a.cu", code}});
  }
  std::vector<std::string> guessesIn(const std::string &code) {
    return statuses({{"a.cu", code}}, {"--no-semantic"});
  }
  /// A status that is not exact gets a question mark.
  std::vector<std::string> exactStatusesIn(const std::string &code) {
    const llvm::json::Array &kernels = *assess({{"a.cu", code}}).getArray("kernels");
    std::vector<std::string> rows = rowsOf(kernels, {"name", "status"});
    for (auto [row, kernel] : llvm::zip(rows, kernels))
      row += kernel.getAsObject()->getBoolean("exact") == true ? "" : "?";
    return rows;
  }

private:
  llvm::json::Value report_ = nullptr;
};

constexpr const char *allFour = R"(#include <cstdio>
__device__ void slow() { EMULATES }
__device__ void fence() { BLOCKS }
__device__ void newest() {
#if __CUDA_ARCH__ >= 900
  BLOCKS
#else
  __trap();
#endif
}
__global__ void plain(int *out) { *out = 1; }
__global__ void loads() { slow(); }
__global__ void stops() { slow(); newest(); }
__global__ void fences() { slow(); newest(); fence(); }
)";

TEST_F(Kernels, GetTheWorstThatTheyReach) {
  const llvm::json::Object &report = assess({{"a.cu", allFour}});
  EXPECT_THAT(rowsOf(*report.getArray("kernels"), {"name", "file", "line", "status"}),
              ElementsAre("plain a.cu 11 ready", "loads a.cu 12 emulated", "stops a.cu 13 traps",
                          "fences a.cu 14 blocked"));
  EXPECT_EQ(*report.getObject("summary")->get("kernels"),
            llvm::json::Value(
                llvm::json::Object{{"ready", 1}, {"emulated", 1}, {"traps", 1}, {"blocked", 1}}));
}

TEST_F(Kernels, StatusesAreWhatTheCpuToolkitMakesOfThem) {
  const auto runWith = [&](const std::string &device, const std::string &status) {
    const std::string program = "#include <cuda_runtime.h>\n" + device +
                                "\n__global__ void k() { f(); }\n"
                                "int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }\n";
    EXPECT_THAT(statusesIn(program), ElementsAre("k " + status));
    return musaport({"run", "in/a.cu"}).status;
  };
  const auto guarded = [](const std::string &fallback) {
    return "__device__ void f() {\n#if __CUDA_ARCH__ >= 900\nBLOCKS\n#else\n" + fallback +
           "\n#endif\n}";
  };
  EXPECT_EQ(runWith(guarded("__syncthreads();"), "ready"), 0);
  EXPECT_EQ(runWith("__device__ void f() { asm volatile(\"bar.sync 1, 32;\"); }", "emulated"), 0);
  EXPECT_THAT(runWith(guarded("__trap();"), "traps"), Not(testing::AnyOf(0, 2)));
  EXPECT_EQ(runWith("__device__ void f() { BLOCKS }", "blocked"), 2);
}

TEST_F(Kernels, TheChainLeadsThroughHeadersAndMacrosToTheCause) {
  const llvm::json::Object &report =
      assess({{"deep.cuh", "#define FENCE() BLOCKS\n"},
              {"mid.cuh", "#include \"deep.cuh\"\n__device__ void sync() {\n  FENCE();\n}\n"},
              {"a.cu", "#include \"mid.cuh\"\n__global__ void k() { sync(); }\n"
                       "__global__ void other() {}\n"}});
  const llvm::json::Array &kernels = *report.getArray("kernels");
  EXPECT_THAT(rowsOf(kernels, {"status"}), ElementsAre("blocked", "ready"));
  EXPECT_THAT(rowsOf(*kernels[0].getAsObject()->getArray("chain"), {"name", "file", "line"}),
              ElementsAre("sync mid.cuh 2", "FENCE deep.cuh 1",
                          "tcgen05.wait::ld.sync.aligned deep.cuh 1"));
}

TEST_F(Kernels, OnlyTheTargetsBranchesCount) {
  const Files files{{"a.cu", R"(__global__ void fallsBack(int *p) {
#if __CUDA_ARCH__ >= 900
  BLOCKS
#else
  *p = 1;
#endif
}
__device__ void bad() { BLOCKS }
__global__ void otherVendor() {
#if 0
  bad();
#elif defined(__HIP_PLATFORM_AMD__)
  bad();
#endif
#ifndef __CUDA_ARCH__
  bad();
#endif
}
__global__ void upToTheBuild() {
#ifdef USE_FENCE
  bad();
#endif
}
__global__ void needsNewCard(int *p) {
#if __CUDA_ARCH__ >= 900
  *p = 1;
#else
  assert(false);
#endif
}
__global__ void ownTrap(int n) { if (n < 0) __trap(); }
#if 0
__global__ void removed() {}
#endif
)"}};
  EXPECT_THAT(statuses(files),
              ElementsAre("fallsBack ready", "otherVendor ready", "upToTheBuild blocked",
                          "needsNewCard traps", "ownTrap ready"));
  EXPECT_EQ(statuses(files, {"--like", "sm_90"}).at(3), "needsNewCard ready");
}

TEST_F(Kernels, AGuardAroundWholeDefinitionsCountsForThoseThatGiveUp) {
  EXPECT_THAT(statusesIn(R"(#if __CUDA_ARCH__ >= 900
__device__ void fence() { BLOCKS }
__device__ int twice(int x) { return x << 1; }
#define WAIT() BLOCKS
#else
__device__ void fence() { __trap(); }
__device__ int twice(int x) { return 2 * x; }
#define WAIT() __trap()
#endif
__global__ void a() { fence(); }
__global__ void b(int *p) { *p = twice(*p); }
__global__ void c() { WAIT(); }
)"),
              ElementsAre("a traps", "b ready", "c traps"));
}

TEST_F(Kernels, AnEmptyTwinIsNoFallback) {
  EXPECT_THAT(statusesIn(R"(#if __CUDA_ARCH__ >= 900
__device__ void stamp(long &t) { asm("mov.u64 %0, %%gridid;" : "=l"(t)); }
__global__ void direct(long *t) { stamp(*t); }
#else
__device__ void stamp(long &) {}
__global__ void direct(long *) { return; }
#endif
__global__ void k(long *t) { stamp(*t); }
)"),
              ElementsAre("direct traps", "k traps"));
  EXPECT_THAT(statusesIn(R"(#if __CUDA_ARCH__ >= 800
__device__ void load() { EMULATES }
__device__ void wait() { asm volatile("cp.async.wait_all;"); }
#else
__device__ void load() {}
__device__ void wait() {}
#endif
#if __CUDA_ARCH__ >= 700
__device__ void workaround() {}
#else
__device__ void workaround() { __threadfence(); }
#endif
__global__ void k() { load(); }
__global__ void needsNothing() { workaround(); }
)"),
              ElementsAre("k emulated", "needsNothing ready"));
}

TEST_F(Kernels, WhatTheTargetDoesNotGetIsBlocked) {
  EXPECT_THAT(statuses({{"a.cu", R"(#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__global__ void gone(int *p) { *p = 1; }
#endif
)"},
                        {"b.cu", R"(#if __CUDA_ARCH__ >= 900
__device__ int newest() { return 1; }
#endif
__global__ void calls(int *p) { *p = newest(); }
)"},
                        {"c.cu", R"(#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#error "too old"
#endif
__global__ void refused() {}
)"}},
                       {"--target", "mp_22"}),
              ElementsAre("gone blocked", "calls blocked", "refused blocked"));
}

TEST_F(Kernels, AMissingHeaderBlocksAndErrorsInOtherCodeAreOnlyMentioned) {
  const Files files{
      {"a.cu", "#include \"a.h\"\n__global__ void includes() {}\n"},
      {"a.h", "#include <nvml.h>\n"},
      {"b.cu", "#ifdef WITH_NVML\n#include <nvml.h>\n#endif\n__global__ void may() {}\n"},
      {"c.cu", "__global__ void beside() {}\nvoid host() { nvmlInit(); }\n"}};
  EXPECT_THAT(statuses(files), ElementsAre("includes blocked", "may ready", "beside ready"));
  EXPECT_THAT(check(files).out, HasSubstr("Kernels: 2 ready (1 cannot build yet), 0 emulated"));
}

TEST_F(Kernels, OverloadsCountUnlessArgumentsOrScopeRuleThemOut) {
  EXPECT_THAT(guessesIn(R"(__device__ void f(int) {}
__device__ void f(float) { BLOCKS }
__device__ void g(int) {}
__device__ void g(Pair<int, int>, int = 0) {}
__device__ void g(int, int, int) { BLOCKS }
namespace good { __device__ void h() {} }
namespace bad { __device__ void h() { BLOCKS } }
struct Tile { __device__ void load() { BLOCKS } };
__device__ void load() {}
void max(int, int) { nvmlInit(); }
__global__ void overloaded() { f(1); }
__global__ void counted() { g(1); g(p, 2); }
__global__ void three() { g(1, min(2, 3), 4); }
__global__ void scoped() { good::h(); load(); max(1, 2); int f = 0; f++; }
template <class T> __global__ void member(T t) { t.template load<1>(); }
)"),
              ElementsAre("overloaded blocked", "counted ready", "three blocked", "scoped ready",
                          "member blocked"));
}

TEST_F(Kernels, ACallThatTokensCannotResolveTakesTheWorstThatItCouldMean) {
  const std::string kernel = "template <class F> __global__ void k(F f) { f(); }\n"
                             "template <class T> __global__ void casts(T *p) { *p = T(1); }\n";
  for (const char *handed :
       {"struct Op { __device__ void operator()() { BLOCKS } };\nvoid go() { launch(Op{}); }",
        "void go() { auto f = [] __device__() { BLOCKS }; k<<<1, 1>>>(f); }",
        "__device__ void bad() { BLOCKS }\n__device__ void (*pointer)() = bad;"})
    EXPECT_THAT(guessesIn(kernel + handed), ElementsAre("k blocked", "casts ready")) << handed;
  EXPECT_THAT(guessesIn(R"(__device__ void step_fast() { BLOCKS }
__device__ void never() { BLOCKS }
#define STEP(kind) step_##kind()
struct Wide { __device__ Wide operator+(Wide) const { BLOCKS } };
struct Lock { __device__ Lock() : a{1}, b{2} { BLOCKS } int a, b; };
struct Policy { static __device__ void run() { BLOCKS } };
extern __device__ void elsewhere();
__global__ void pasted() { STEP(fast); }
template <class T> __global__ void adds(T *p) { p[0] = p[1] + p[2]; }
__global__ void constructs() { Lock lock; }
template <class P> __global__ void follows() { P::run(); }
__global__ void undefined() { elsewhere(); }
__global__ void lambda() { auto f = [] {}; f(); }
void go(Wide *p) { adds<<<1, 1>>>(p); }
)"),
              ElementsAre("pasted blocked", "adds blocked", "constructs blocked", "follows blocked",
                          "undefined blocked", "lambda ready"));
}

TEST_F(Kernels, ClangTellsOverloadsAndInstancesApart) {
  EXPECT_THAT(exactStatusesIn(R"(__device__ void f(int) {}
__device__ void f(float) { BLOCKS }
template <int Arch> struct Atom { static __device__ void run() {} };
template <> struct Atom<90> { static __device__ void run() { BLOCKS } };
template <bool New> __device__ void step() { if constexpr (New) { BLOCKS } }
struct Good { __device__ void operator()() {} };
struct Bad { __device__ void operator()() { BLOCKS } };
__global__ void byInt() { f(1); }
__global__ void byFloat() { f(1.0f); }
template <int Arch> __global__ void older() { Atom<Arch>::run(); step<false>(); }
template <int Arch> __global__ void both() { Atom<Arch>::run(); }
template <class F> __global__ void calls(F op) { op(); }
template <class F> __global__ void never(F op) { op(); }
void go(Bad) { older<80><<<1, 1>>>(); both<80><<<1, 1>>>(); both<90><<<1, 1>>>(); calls<<<1, 1>>>(Good()); }
)"),
              ElementsAre("byInt ready", "byFloat blocked", "older ready", "both blocked",
                          "calls ready", "never blocked?"));
}

TEST_F(Kernels, ClangFollowsWhatRunsWithoutAName) {
  for (const std::string use :
       {"for (int x : Range()) *p += x;", "auto [a, b] = Two(); *p = a + b;", "*p = Converts();",
        "Holder holder;", "*p = Defaults().value;", "*p = withDefault();", "delete new Pooled;",
        "*p = 1_tick;", "Inherits made(1);", "*p = Smart()->value;"})
    EXPECT_THAT(exactStatusesIn(R"(#include <tuple>
__device__ int bad() { BLOCKS return 0; }
struct Range { __device__ int *begin() { bad(); return nullptr; } __device__ int *end() { return nullptr; } };
struct Two { template <int I> __device__ int get() { return bad(); } };
template <> struct std::tuple_size<Two> { static constexpr int value = 2; };
template <size_t I> struct std::tuple_element<I, Two> { using type = int; };
struct Converts { __device__ operator int() { return bad(); } };
struct Member { __device__ ~Member() { bad(); } };
struct Holder { Member member; };
struct Defaults { int value = bad(); };
__device__ int withDefault(int x = bad()) { return x; }
struct Pooled { __device__ void operator delete(void *) { bad(); } };
__device__ int operator""_tick(unsigned long long) { return bad(); }
struct Base { __device__ Base(int) { bad(); } };
struct Inherits : Base { using Base::Base; };
struct Plain { int value; };
struct Smart { __device__ Plain *operator->() { bad(); return nullptr; } };
__global__ void other(Plain plain) {}
__global__ void k(int *p) { )" + use +
                                " }\n"),
                ElementsAre("other ready", "k blocked"))
        << use;
}

TEST_F(Kernels, AStatusIsNotExactWhereClangHasNotSeenAll) {
  EXPECT_THAT(exactStatusesIn(R"(#include <absent.h>
__device__ void bad() { BLOCKS }
__global__ void whole(int *p) { *p = 1; }
__global__ void damaged(int *p) { *p = absent::value(); }
__global__ void upToTheBuild() {
#ifdef USE_FENCE
  bad();
#endif
}
)"),
              ElementsAre("whole ready", "damaged ready?", "upToTheBuild blocked?"));
}

TEST_F(Kernels, WhatOnlyNvccLetsPassKeepsAKernelFromBeingReady) {
  EXPECT_THAT(exactStatusesIn(R"(__device__ int *dangling() { int x = 1; return &x; }
struct Scratch { int count; };
extern __shared__ Scratch scratch;
__global__ void points(int *p) { *p = *dangling(); }
__global__ void shares(int *p) { *p = scratch.count; }
__global__ void plain() {}
)"),
              ElementsAre("points blocked", "shares blocked", "plain ready"));
}

TEST_F(Kernels, ANameMeansWhatItsUnitDefinesOrElseWhatAnotherDoes) {
  EXPECT_THAT(statuses({{"a.cu", "static __device__ void f() {}\n__global__ void a() { f(); }\n"},
                        {"b.cu", "static __device__ void f() { BLOCKS }\n"
                                 "__device__ void shared() { f(); }\n"},
                        {"b.h", "__device__ void shared();\n"},
                        {"c.cu", "#include \"b.h\"\n__global__ void c() { shared(); }\n"},
                        {"d.cuh", "__global__ void d() { hook(); }\n"},
                        {"e.cu", "__device__ void hook() { EMULATES }\n#include \"d.cuh\"\n"}}),
              ElementsAre("a ready", "c blocked", "d emulated"));
}

TEST_F(Kernels, AreFoundBehindMacros) {
  const llvm::json::Object &report = assess({{"ops.h", R"(#define KERNEL extern "C" __global__
#define HELPER static __device__ inline
#define UNARY(name, body) KERNEL void __launch_bounds__(32) name##_f32(float *p) { body; }
#define BOTH(a, b) UNARY(a, 0) UNARY(b, 1)
#define HEADING(name, ...) template <__VA_ARGS__> __global__ void name(int *p)
#define INSTANCE(T) template __global__ void generic<T>(T *);
)"},
                                             {"a.cu", R"(#include "ops.h"
HELPER void bad() { BLOCKS }
KERNEL void marked() { bad(); }
UNARY(neg, *p = -*p)
UNARY(fence, bad())
BOTH(first, second)
HEADING(headed, int N, bool B) { bad(); }
__global__ void declared();
template <class T> __global__ void __launch_bounds__(64) generic(T *) {}
INSTANCE(float)
)"}});
  EXPECT_THAT(rowsOf(*report.getArray("kernels"), {"name", "line", "status"}),
              ElementsAre("marked 3 blocked", "neg_f32 4 ready", "fence_f32 5 blocked",
                          "first_f32 6 ready", "second_f32 6 ready", "headed 7 blocked",
                          "generic 9 ready"));
}

TEST_F(Kernels, ReachTheTypesThatTheyUse) {
  EXPECT_THAT(statusesIn(R"(struct Traits { using Handle = cutensorHandle_t; using Index = int; };
typedef struct { cutensorHandle_t handle; } State;
struct Plain { int handle; };
template <class T> __global__ void viaAlias() { typename T::Index i; }
__global__ void viaMember(State state) {}
__global__ void neither(Plain plain) { int Index = plain.handle; }
)"),
              ElementsAre("viaAlias blocked", "viaMember blocked", "neither ready"));
}

TEST_F(Kernels, ReachMethodsAndWhatOnlyNvidiasCardsHave) {
  EXPECT_THAT(statusesIn(R"(#include <mma.h>
struct Base { virtual __device__ void run() = 0; };
struct Derived : Base { __device__ void run() override; };
__device__ void Derived::run() { BLOCKS }
template <class T> struct Scope { __device__ ~Scope(); };
template <class T> __device__ Scope<T>::~Scope() { BLOCKS }
__global__ void dispatches(Base *p) { p->run(); }
__global__ void destroys() { Scope<int> scope; }
__global__ void __cluster_dims__(2, 1, 1) marked() {}
__global__ void clustered() { cooperative_groups::this_cluster().sync(); }
__global__ void large() { __shared__ float tile[100000]; *tile = 0; }
__global__ void doubles() { nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 8, 8, 4, double> c; }
)"),
              ElementsAre("dispatches blocked", "destroys blocked", "marked blocked",
                          "clustered blocked", "large blocked", "doubles emulated"));
}

TEST_F(Kernels, RecursionEndsAndSuppressionChangesNothing) {
  EXPECT_THAT(statusesIn(R"(__device__ void b(int n);
__device__ void a(int n) { b(n); }
__device__ void b(int n) { a(n); BLOCKS } // musaport-ignore: inline-ptx
__global__ void k() { a(1); }
)"),
              ElementsAre("k blocked"));
}

TEST_F(Kernels, TheWorkListStartsWithWhatFreesMostAndEndsWithWhatNobodyNeeds) {
  const llvm::json::Object &report = assess(
      {{"a.cu", R"(__device__ void fence() { BLOCKS }
__device__ void timer() { long t; asm("mov.u64 %0, %%gridid;" : "=l"(t)); }
__device__ void unused() { nppsFree(); nppsFree(); nppsFree(); }
__global__ void a() { timer(); }
__global__ void b() { timer(); fence(); }
__global__ void c() { fence(); }
__global__ void d() { asm volatile("tcgen05.wait::st.sync.aligned;"); }
__global__ void e() { EMULATES }
void host() { nvmlInit(); }
)"},
       {"Makefile", "LIBS = -lcutensor\n"},
       {"tests/t.cu",
        "__global__ void t() { cutensorCreate(); }\n__global__ void u() { cutensorCreate(); }\n"},
       {"third_party/v.cpp", "void v() { nvjpegCreate(); }\n"}});
  EXPECT_THAT(
      rowsOf(*report.getArray("workList"), {"name", "concern", "frees", "affects", "file", "line"}),
      ElementsAre("tcgen05 kernels 2 3 a.cu 1", "mov.u64 kernels 1 2 a.cu 2",
                  "NVML host 0 0 a.cu 9", "-lcutensor build 0 0 Makefile 1",
                  "ldmatrix.sync.aligned.m8n8.x1.shared.b16 speed 1 1 a.cu 8",
                  "NPP unused 0 0 a.cu 3", "cuTENSOR tests 2 2 tests/t.cu 1",
                  "nvJPEG vendored 0 0 third_party/v.cpp 1"));
  for (const std::string &advice : rowsOf(*report.getArray("workList"), {"advice"}))
    EXPECT_THAT(advice, ContainsRegex("^[A-Z'][^\n]{12,}\\.$"));
}

TEST_F(Kernels, EveryFormatOpensItsSummaryWithTheCounts) {
  assess({{"a.cu", allFour}});
  const auto print = [&](const char *format) {
    return musaport({"check", "in", "--format", format}).out;
  };
  const std::string counts =
      "1 ready (1 cannot build yet), 1 emulated (1 cannot build yet), 1 traps, 1 blocked\n";
  EXPECT_THAT(print("text"),
              HasSubstr("\n\nKernels: " + counts + "  Ready means that nothing known"));
  EXPECT_THAT(print("text"),
              HasSubstr("in/a.cu:14: kernel 'fences': blocked\n"
                        "      through fence at in/a.cu:3\n      because of tcgen05"));
  EXPECT_THAT(print("markdown"), StartsWith("## musaport: kernels: " + counts));
  EXPECT_THAT(print("json"), HasSubstr("\"summary\": {\n  \"kernels\": {\n   \"ready\": 1,"));
  EXPECT_THAT(print("sarif"),
              ContainsRegex("\"properties\": \\{\\s+\"kernels\": \\{\\s+\"ready\": 1,"));
}

TEST_F(Kernels, TheTerminalGetsOneScreenAndAWayToTheRest) {
  for (const auto &[kernels, height] : {std::pair(20, 50), {200, 24}}) {
    std::string code;
    for (int i = 0; i < kernels; ++i)
      code += llvm::formatv("__global__ void k{0}() {{ nvmlCall{0}(); }\n", i);
    const std::string screen = check({{"a.cu", code}}).out;
    EXPECT_LE(llvm::count(screen, '\n'), height);
    EXPECT_THAT(screen, HasSubstr("--all lists them"));
    EXPECT_EQ(llvm::StringRef(check({{"a.cu", code}}, {"--all"}).out).count("': blocked\n"),
              kernels);
  }
}

} // namespace
} // namespace musaport::test
