# Builds the shared libraries that the benchmark loads. scripts/bench runs this, and sets LLSPEC and OUT.
ROOT := ../..
AVX512 := $(shell grep -qw avx512vl /proc/cpuinfo && echo yes)
LANES ?= 1 4 8 $(if $(AVX512),16)
CHACHA_LANES ?= $(LANES) $(if $(AVX512),32)
ISPC ?= ispc

KERNELS := chacha20 $(basename $(notdir $(wildcard $(ROOT)/examples/gallery/*.c)))
HEADERS := $(wildcard $(ROOT)/examples/gallery/*.h)
FLAGS := -fPIC -Wall -Wextra -ffp-contract=off
CXX_COMMAND := clang++-22 -std=c++20 -O3 $(FLAGS) -Wno-psabi
vpath %.c $(ROOT)/examples/chacha20 $(ROOT)/examples/gallery

comma := ,
lanes = $(if $(filter chacha20,$1),$(CHACHA_LANES),$(LANES))
twin = $(ROOT)/examples/$(if $(filter chacha20,$1),chacha20/twin,gallery/twins/$1).cpp
# The target that llspec gives each lane count.
target = $(or $(target_$1),-march=x86-64-v4 -mprefer-vector-width=512)
target_1 := -march=x86-64
target_4 := -mavx
target_8 := -mavx2

# $(call setting,NAME,VALUE) is a file that changes when the value does, so that no stale library is timed.
setting = $(shell mkdir -p $(OUT); echo '$2' | cmp -s - $(OUT)/$1 || echo '$2' >$(OUT)/$1; echo $(OUT)/$1)
LANE_SETTING := $(call setting,lanes.txt,$(LANES) $(CHACHA_LANES))
LLSPEC_SETTING := $(call setting,llspec.txt,$(LLSPEC) $(LLSPEC_FLAGS))
VERSIONS := $(shell pkg-config --modversion libcrypto libsodium libhwy; $(ISPC) --version | grep -o ', [0-9.]*' | tr -d ,)
PEER_SETTING := $(call setting,peers.txt,$(shell printf 'OpenSSL %s, libsodium %s, Highway %s, ISPC %s' $(VERSIONS)))

.PHONY: all $(KERNELS)
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(KERNELS)
$(KERNELS): %: $(OUT)/kept/%.so $(OUT)/kept/%-twin.so $(OUT)/peers.so
chacha20: $(OUT)/inlined/chacha20.so $(OUT)/inlined/chacha20-twin.so

$(OUT)/%.bc: %.c $(HEADERS)
	clang-22 -O2 -Xclang -disable-llvm-passes -gline-tables-only $(FLAGS) -I$(ROOT)/runtime -c -emit-llvm $< -o $@

$(OUT)/inlined/%: LLSPEC_MODE := --inline-kept
$(OUT)/inlined/%: TWIN_MODE := -DINLINE_KEPT

$(OUT)/%-twin.so: $$(call twin,$$(*F)) $(ROOT)/examples/twin.hpp $(HEADERS) $(LANE_SETTING)
	mkdir -p $(@D)
	$(foreach n,$(call lanes,$(*F)),$(CXX_COMMAND) $(TWIN_MODE) $(call target,$n) -DLANES=$n -DVARIANT=x$n \
	    -c $< -o $(@:.so=.x$n.o) &&) true
	clang-22 -shared $(foreach n,$(call lanes,$(*F)),$(@:.so=.x$n.o)) -o $@

$(OUT)/%.so: $(OUT)/$$(*F).bc $(LLSPEC) $(LLSPEC_SETTING) $(LANE_SETTING)
	$(LLSPEC) $< --lanes $(subst $() ,$(comma),$(strip $(call lanes,$(*F)))) $(LLSPEC_MODE) $(LLSPEC_FLAGS) \
	    --emit lib,asm,ll -o $(@D)
	clang-22 -shared -Wl,--whole-archive $(@D)/lib$(*F).a -Wl,--no-whole-archive -o $@

# The peers are built for this very CPU. PKG_CONFIG_PATH can name newer libraries than the system's.
$(OUT)/peers.so: peers/crypto.c peers/highway.cpp peers/kernels.ispc $(PEER_SETTING)
	clang-22 -O2 $(FLAGS) $$(pkg-config --cflags libcrypto libsodium) -c peers/crypto.c -o $(OUT)/crypto.o
	$(CXX_COMMAND) -march=native $$(pkg-config --cflags libhwy) -c peers/highway.cpp -o $(OUT)/highway.o
	$(ISPC) -O2 --pic --opt=disable-fma --wno-perf --target=$(if $(AVX512),avx512skx-i32x16,avx2-i32x16) \
	    peers/kernels.ispc -o $(OUT)/ispc.o
	clang++-22 -shared $(OUT)/crypto.o $(OUT)/highway.o $(OUT)/ispc.o $$(pkg-config --libs libcrypto libsodium) \
	    -Wl,-rpath,$$(pkg-config --variable=libdir libcrypto) -o $@
