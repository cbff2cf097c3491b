from libc.stdint cimport uint8_t


cdef extern from "bot/kernels.h" nogil:
    enum:
        WIDTH "ZJH_WIDTH"
        LEVELS "ZJH_LEVELS"

    ctypedef struct Active "zjh_active":
        int count
        uint8_t rows[64]
        float values[64]

    void activate "zjh_activate"(const float* values, Active* active)
    void compress "zjh_compress"(float* inputs)
    void forward "zjh_forward"(const float* matrix, const Active* inputs, float* outputs)
    void backward "zjh_backward"(
        const float* matrix,
        float* gradient,
        const Active* inputs,
        const float* output_slopes,
        float* input_slopes,
    )
    float dot "zjh_dot"(const float* a, const float* b)
    void softmax "zjh_softmax"(int count, float* logits, float* chances)
