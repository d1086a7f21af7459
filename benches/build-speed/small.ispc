export void scale(uniform float x[], uniform int length, uniform float by) {
    foreach (i = 0 ... length) x[i] *= by;
}
