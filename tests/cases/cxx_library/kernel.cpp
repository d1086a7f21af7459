// One mark above the standard library, virtual bases, thunks and a replaced operator new.
#include "../case.h"

#include <cstdarg>
#include <cstdlib>
#include <exception>
#include <memory>

static int allocations;
SPECIALIZE void *operator new(std::size_t size) { return allocations++, std::malloc(size); }
SPECIALIZE void operator delete(void *memory) noexcept { std::free(memory); }

struct Base {
    int value = 1;
    virtual ~Base() = default;
    virtual Base *self() { return this; }
    virtual int add(int, ...) { return 0; }
};
struct Left : virtual Base { int left = 2; };
struct Both : Left {
    SPECIALIZE explicit Both(INDEX unsigned lanes) { value = lanes ? 5 : 0; }
    SPECIALIZE Both *self() override { return this; }
    SPECIALIZE int add(int x, ...) override {
        va_list arguments;
        va_start(arguments, x);
        x += value + left + int(va_arg(arguments, double));
        va_end(arguments);
        return x;
    }
};

INLINE static int once(int attempt) {
    static int value = attempt < 2 ? throw attempt : attempt;
    return value;
}

extern "C" MULTIVERSION void report(INDEX unsigned lanes, int attempts) try {
    int before = allocations;
    static std::shared_ptr<Base> kept;
    kept = std::make_shared<Both>(lanes);
    auto show = [&](int x) SPECIALIZE { printf("%d %d %d\n", x, kept->self()->add(10, 2.5), allocations - before); };
    std::exception_ptr last;
    for (int attempt = 0; attempt < attempts; attempt++)
        try {
            show(once(attempt));
        } catch (int) {
            last = std::current_exception();
        }
    std::rethrow_exception(last);
} catch (int thrown) {
    printf("last %d\n", thrown);
}
