// The kernels in ISPC.

export uniform float ispc_dot_f32(const uniform float a[], const uniform float b[], uniform int length) {
    float sum = 0;
    foreach (i = 0 ... length) sum += a[i] * b[i];
    return reduce_add(sum);
}

export uniform int ispc_dot_i16(const uniform int16 a[], const uniform int16 b[], uniform int length) {
    int sum = 0;
    foreach (i = 0 ... length) sum += (int)a[i] * (int)b[i];
    return (uniform int)reduce_add(sum);
}

export void ispc_blend(uniform uint32 bottom[], const uniform uint32 top[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 upper = top[i], lower = bottom[i], result = 0;
        uint16 rest = 255 - (upper >> 24);
        for (uniform int shift = 0; shift < 32; shift += 8) {
            uint16 scaled = (uint16)(lower >> shift & 255) * rest + (uint16)128;
            uint16 sum = (uint16)(upper >> shift & 255) + ((uint16)(scaled + (scaled >> 8)) >> 8);
            result |= (uint32)min(sum, (varying uint16)255) << shift;
        }
        bottom[i] = result;
    }
}

export void ispc_mandelbrot(uniform int counts[], const uniform float real[], const uniform float imaginary[],
                            uniform int length, uniform int limit) {
    foreach (i = 0 ... length) {
        float x = 0, y = 0, a = real[i], b = imaginary[i];
        int count = 0;
        for (; count < limit; count++) {
            float xx = x * x, yy = y * y, xy = x * y;
            if (xx + yy > 4) break;
            unmasked {
                x = xx - yy + a;
                y = xy + xy + b;
            }
        }
        counts[i] = count;
    }
}
