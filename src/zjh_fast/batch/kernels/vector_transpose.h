/* Turns LANES rows of bytes into a vector for each column, for any instruction set. */
#include "kernel.h"

/* Zips the first four vectors with the last four. Three such rounds transpose eight rows. */
STEP void zip_halves(vec parts[8]) {
    vec zipped[8];
    for (int pair = 0; pair < 4; pair++) {
        zipped[2 * pair] = vec_zip_first(parts[pair], parts[pair + 4]);
        zipped[2 * pair + 1] = vec_zip_second(parts[pair], parts[pair + 4]);
    }
    for (int part = 0; part < 8; part++) parts[part] = zipped[part];
}

/* Sixteen columns of every other row, two columns to a vector. Eight vectors fit the registers. */
STEP void pair_columns(const uint8_t *rows, size_t row_size, vec pairs[8]) {
    for (size_t row = 0; row < 8; row++)
        pairs[row] = vec_load_blocks(rows + 2 * row * row_size, 16 * row_size);
    zip_halves(pairs);
    zip_halves(pairs);
    zip_halves(pairs);
}

/* `count` is a constant, so that the compiler drops the work for the other columns. */
STEP void load_columns(const uint8_t *rows, size_t row_size, int count, vec *columns) {
    vec of_even_rows[8], of_odd_rows[8];
    pair_columns(rows, row_size, of_even_rows);
    pair_columns(rows + row_size, row_size, of_odd_rows);
    for (int pair = 0; pair < count / 2; pair++) {
        columns[2 * pair] = vec_zip_first(of_even_rows[pair], of_odd_rows[pair]);
        columns[2 * pair + 1] = vec_zip_second(of_even_rows[pair], of_odd_rows[pair]);
    }
}

/* Reads up to 15 bytes past the rows, and may fill `columns` up to a multiple of 16. */
STEP void transpose(const uint8_t *rows, size_t row_size, vec *columns) {
    size_t done = 0;
    for (; done + 8 < row_size; done += 16) load_columns(rows + done, row_size, 16, columns + done);
    if (done + 2 < row_size) load_columns(rows + done, row_size, 8, columns + done);
    else if (done < row_size) load_columns(rows + done, row_size, 2, columns + done);
}
