// One vtable and one type_info, whichever variant builds the object. Marked members keep their addresses.
#include "../case.h"

#include "shapes.h"

SPECIALIZE Square::Square(int side) : side(side) {}
SPECIALIZE Square::~Square() { printf("square %d gone\n", side); }
SPECIALIZE int Square::area() const { return side * side; }
SPECIALIZE int Square::tag() const { return side + 100; }
SPECIALIZE int Square::scaled(int by) const { return side * by; }

namespace {
struct Local : Shape {
    SPECIALIZE int area() const override { return 7; }
    SPECIALIZE int sum(INDEX unsigned lanes) const { return lanes ? area() : 0; }
};
} // namespace

extern "C" MULTIVERSION Shape *make(INDEX unsigned lanes, int kind) {
    if (kind == 0)
        return new Square(lanes ? 3 : 0);
    return kind == 1 ? static_cast<Shape *>(new Local) : new Shape;
}
extern "C" Shape *make_local() { return new Local; }

extern "C" SPECIALIZE int inspect(INDEX unsigned lanes, const Shape *shape, int (Square::*member)(int) const) {
    if (auto *square = dynamic_cast<const Square *>(shape))
        return (square->*member)(10) + (member == &Square::scaled) + static_cast<const Tagged *>(square)->tag();
    auto *local = dynamic_cast<const Local *>(shape);
    return local ? local->sum(lanes) : -shape->area();
}
