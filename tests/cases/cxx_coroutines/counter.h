#include <coroutine>

struct Counter {
    struct promise_type {
        int value;
        Counter get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int yielded) { return value = yielded, std::suspend_always{}; }
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
    ~Counter() { handle.destroy(); }
    int next() { return handle.resume(), handle.promise().value; }
};
