struct Noisy {
    int value;
    Noisy *self = this;
    explicit Noisy(int value) : value(value) { printf("make %d\n", value); }
    Noisy(const Noisy &) = delete;
    ~Noisy() { printf("drop %d, in place %d\n", value, self == this); }
};

SPECIALIZE inline Noisy &shared() {
    static Noisy one{500};
    return one;
}
