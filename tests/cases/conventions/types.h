struct aligned { _Alignas(64) int v[16]; };
struct __attribute__((packed)) packed { char a; int b; };
