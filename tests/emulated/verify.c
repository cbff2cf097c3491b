/* Runs one trial through every usable kernel, and compares each row with the table's answer. */
#include "checker.h"

static const size_t RESULT_SIZES[] = {
    [ZJH_STRENGTH] = 2, [ZJH_CATEGORY] = 1, [ZJH_COMPARE] = 1, [ZJH_SHOWDOWN] = 4};
static const uint8_t UNWRITTEN = 0xA5;

static void store(void *at, size_t size, uint64_t value) {
    if (size == 1) *(uint8_t *)at = value;
    else if (size == 2) *(uint16_t *)at = value;
    else if (size == 4) *(uint32_t *)at = value;
    else *(uint64_t *)at = value;
}

static uint32_t load(const void *at, size_t size) {
    return size == 1 ? *(uint8_t *)at : size == 2 ? *(uint16_t *)at : *(uint32_t *)at;
}

/* Reads a row's hands. Returns zero if the row is bad. */
static int read_row(const trial *trial, size_t row, zjh_entry *entries) {
    const uint64_t *hand = trial->ids + 3 * trial->seats * row;
    uint64_t dealt = 0;
    for (size_t seat = 0; seat < trial->seats; seat++, hand += 3) {
        if (trial->shared_cards) dealt = 0;
        for (int card = 0; card < 3; card++) {
            if (hand[card] >= ZJH_SUITED_CARDS || dealt >> hand[card] & 1) return 0;
            dealt |= (uint64_t)1 << hand[card];
        }
        entries[seat] = zjh_entry_of(trial->ranked, hand[0], hand[1], hand[2]);
    }
    return 1;
}

static uint32_t answer(const trial *trial, const zjh_entry *entries, int sound) {
    switch (trial->operation) {
    case ZJH_STRENGTH: return sound ? zjh_strength(entries[0]) : 0;
    case ZJH_CATEGORY: return sound ? zjh_category(entries[0]) : 255;
    case ZJH_COMPARE: return (uint8_t)(sound ? zjh_compare(entries[0], entries[1]) : -128);
    default: return sound ? zjh_showdown(entries, trial->seats, trial->ranked->cycle) : 0;
    }
}

/* Every byte has a number of its own, so that those of bad ids are no cards either. */
static uint64_t number_of(uint64_t id) { return id < 64 ? id % 4 * 16 + id / 4 : id; }

static const zjh_numbering *suit_and_rank_digits(void) {
    static zjh_numbering numbering;
    numbering.largest = number_of(ZJH_SUITED_CARDS - 1);
    __builtin_memset(numbering.card_by_byte, ZJH_NO_CARD, sizeof numbering.card_by_byte);
    for (unsigned card = 0; card < ZJH_SUITED_CARDS; card++)
        numbering.card_by_byte[number_of(card)] = card;
    zjh_split_by_digit(&numbering);
    return &numbering;
}

/* Lays out `seats` seats of every row, from `first_seat` on, so that they touch a fence. */
static zjh_array lay_out(const trial *trial, layout layout, size_t first_seat, size_t seats,
                         char *memory) {
    ptrdiff_t item = layout.item_size, row_size = 3 * seats * item;
    char *data = memory;
    if (layout.placing != AGAINST_START) data += FENCED_SIZE - trial->rows * row_size;
    if (layout.placing == BACKWARDS) {
        data = memory + FENCED_SIZE - row_size;
        row_size = -row_size;
    }
    for (ptrdiff_t row = 0; row < (ptrdiff_t)trial->rows; row++) {
        const uint64_t *ids = trial->ids + 3 * (trial->seats * row + first_seat);
        for (size_t card = 0; card < 3 * seats; card++)
            store(data + row * row_size + card * item, item,
                  layout.numbered ? number_of(ids[card]) : ids[card]);
    }
    return (zjh_array){data, item, 0, row_size, 3 * item, item};
}

static void say_number(const char *label, uint64_t number) {
    char digits[21] = {0}, *first = digits + 20;
    do *--first = '0' + number % 10;
    while (number /= 10);
    say(label);
    say(first);
}

static void require_equal(const zjh_batch *batch, const trial *trial, const char *place,
                          size_t row, uint64_t found, uint64_t expected) {
    if (found == expected) return;
    say("wrong: ");
    say(batch->kernel->name);
    say(" on ");
    say(trial->name);
    say_number(", operation ", trial->operation);
    say_number(", seats ", trial->seats);
    say_number(", item size ", batch->cards.item_size);
    say_number(place, row);
    say_number(": found ", found);
    say_number(", expected ", expected);
    say("\n");
    give_up();
}

static zjh_batch prepare(const trial *trial, layout layout) {
    static char *cards, *rivals, *results;
    if (!cards) cards = fenced_memory(), rivals = fenced_memory(), results = fenced_memory();

    int has_rivals = trial->operation == ZJH_COMPARE;
    zjh_batch batch = {.operation = trial->operation};
    batch.job.ranked = trial->ranked;
    batch.job.seats = has_rivals ? 1 : trial->seats;
    batch.job.shared_cards = trial->shared_cards;
    static zjh_terms terms;
    zjh_derive_terms(trial->ranked, &terms);
    batch.job.terms = &terms;
    if (layout.numbered) batch.numbering = suit_and_rank_digits();
    batch.cards = lay_out(trial, layout, 0, batch.job.seats, cards);
    if (has_rivals) batch.rivals = lay_out(trial, layout, 1, 1, rivals);
    batch.results = results;
    if (layout.placing != AGAINST_START)
        batch.results += FENCED_SIZE - trial->rows * RESULT_SIZES[trial->operation];
    return batch;
}

void verify(const trial *trial, layout layout) {
    static uint32_t expected[CARD_ORDERS];
    size_t rows = trial->rows, size = RESULT_SIZES[trial->operation], bad_rows = 0;
    for (size_t row = 0; row < rows; row++) {
        zjh_entry entries[ZJH_MAX_BATCH_SEATS];
        int sound = read_row(trial, row, entries);
        expected[row] = answer(trial, entries, sound);
        bad_rows += !sound;
    }

    zjh_batch batch = prepare(trial, layout);
    for (size_t position = 0; (batch.kernel = kernel_to_check(position)); position++) {
        __builtin_memset(batch.results, UNWRITTEN, rows * size);
        size_t counted = zjh_run_batch(&batch, 0, rows);
        for (size_t row = 0; row < rows; row++)
            require_equal(&batch, trial, ", row ", row, load(batch.results + row * size, size),
                          expected[row]);
        require_equal(&batch, trial, ", bad rows among ", rows, counted, bad_rows);
    }
}

/* Every byte, at every length. */
static void verify_numbering(zjh_numbering *numbering) {
    static uint8_t *numbers, *ids;
    if (!numbers) numbers = (uint8_t *)fenced_memory(), ids = (uint8_t *)fenced_memory();
    zjh_split_by_digit(numbering);

    const zjh_kernel *kernel;
    for (size_t position = 0; (kernel = kernel_to_check(position)); position++) {
        for (size_t count = 0; count < 600; count++) {
            size_t start = FENCED_SIZE - count;
            for (size_t at = start; at < FENCED_SIZE; at++) numbers[at] = at + count;
            kernel->decode(numbering, numbers + start, count, ids + start);
            for (size_t at = start; at < FENCED_SIZE; at++) {
                unsigned card = ids[at] < 64 ? ids[at] : ZJH_NO_CARD;
                if (card == numbering->card_by_byte[numbers[at]]) continue;
                say("wrong: ");
                say(kernel->name);
                say_number(" in decoding ", numbers[at]);
                give_up();
            }
        }
    }
}

/* Under a numbering that reaches up to `largest` in even steps, and one with a digit for suits. */
void verify_decoding(unsigned largest) {
    static zjh_numbering numbering;
    numbering.largest = largest;
    __builtin_memset(numbering.card_by_byte, ZJH_NO_CARD, sizeof numbering.card_by_byte);
    for (unsigned card = 0; card < ZJH_MAX_CARDS; card++)
        numbering.card_by_byte[largest - card * largest / (ZJH_MAX_CARDS - 1)] = card;
    verify_numbering(&numbering);

    __builtin_memset(numbering.card_by_byte, ZJH_NO_CARD, sizeof numbering.card_by_byte);
    for (unsigned card = 0; card < ZJH_SUITED_CARDS; card++)
        numbering.card_by_byte[largest - 16 * (card % 4) - card / 4] = card;
    verify_numbering(&numbering);
    if (!numbering.splits_by_digit) give_up();
}
