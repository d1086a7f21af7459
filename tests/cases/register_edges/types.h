struct three { int v[3]; };
struct bytes { char v[11]; };
struct __attribute__((packed)) unaligned { char a; long b; };
struct mixed { double x; int tag; };
struct small { short a; char b; };
union either { double x; long i; };
struct extended { long double x; };
