struct Shape {
    virtual ~Shape() = default;
    SPECIALIZE virtual int area() const { return 1; }
};
struct Tagged {
    virtual int tag() const = 0;
};
struct Square : Shape, Tagged {
    explicit Square(int side);
    ~Square() override;
    int area() const override;
    int tag() const override;
    int scaled(int by) const;
    int side;
};
