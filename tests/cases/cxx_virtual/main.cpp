#include "../case.h"

#include "shapes.h"

#include <cstring>
#include <typeinfo>

extern "C" Shape *ENTRY(make, int), *make_local();
extern "C" int ENTRY(inspect, const Shape *, int (Square::*)(int) const);

int main() {
    Shape *twins[] = {new Square(5), make_local(), new Shape};
    for (int kind = 0; kind < 3; kind++) {
        Shape *shape = CALL(make, kind), *twin = twins[kind];
        bool one_vtable = !std::memcmp((void *)shape, (void *)twin, sizeof(void *));
        printf("%d %d %d %d\n", shape->area(), one_vtable, &typeid(*shape) == &typeid(*twin),
               CALL(inspect, twin, &Square::scaled));
        delete shape;
    }
}
