/* SPDX-License-Identifier: MIT */
/* A run goes through up to four steps: switch the channel between its banks and its
   registers, close other rows, open its own, and access its columns. Columns are accessed in
   order. Only ordinary reads and writes may open their rows while earlier ones still wait. */

#include "config.h"

#include "sim/aim/gddr6.h"

enum direction { INSIDE, TO_PINS, FROM_PINS };

/* What sets one kind of access apart. Times count from the access, except TRCD. */
struct traits {
    uint32_t banks; /* how many it needs open: 0, 1 or all */
    uint32_t trcd;
    uint32_t recovery; /* until its row may close */
    uint32_t bank_fj;  /* in each of those banks */
    enum direction direction;
    uint32_t latency; /* until its data is on the pins */
    bool closes;      /* it closes its row afterwards */
};

static struct traits traits_of(const struct pim_aim *aim, enum gddr6_access access)
{
    const uint32_t written = aim->tcwl + aim->burst + aim->twr;
    switch (access) {
    case GDDR6_READ:
        return (struct traits){1, aim->trcd_read, aim->trtp, aim->read_fj, TO_PINS, aim->tcl};
    case GDDR6_WRITE:
        return (struct traits){1, aim->trcd_write, written, aim->write_fj, FROM_PINS, aim->tcwl};
    case GDDR6_WRITE_ALL:
        return (struct traits){AIM_BANKS, aim->trcd_write, written,       aim->write_fj,
                               FROM_PINS, aim->tcwl,       .closes = true};
    case GDDR6_READ_REGISTER:
        return (struct traits){.direction = TO_PINS, .latency = aim->tcl_register};
    case GDDR6_WRITE_REGISTER:
        return (struct traits){.direction = FROM_PINS, .latency = aim->tcwl_register};
    case GDDR6_COPY_OUT:
        return (struct traits){1, aim->trcd_copy_out, aim->trtp, aim->read_fj};
    case GDDR6_COPY_IN:
        return (struct traits){1, aim->trcd_copy_in, written, aim->write_fj};
    case GDDR6_MAC:
        return (struct traits){1, aim->trcd_mac, aim->trtp, aim->mac_fj};
    case GDDR6_MAC_ALL:
        return (struct traits){AIM_BANKS, aim->trcd_mac, aim->trtp, aim->mac_fj};
    case GDDR6_MULTIPLY: /* one product for each group, and no burst on the pins */
        return (struct traits){AIM_BANKS, aim->trcd_multiply, aim->tcwl + aim->twr,
                               aim->mac_fj / AIM_GROUP_BANKS};
    case GDDR6_ACTIVATE:
        return (struct traits){AIM_BANKS, aim->trcd_activate, aim->trtp, aim->read_fj};
    case GDDR6_NOTHING:
        break;
    }
    return (struct traits){0};
}

/* A run on its way through a channel. */
struct passage {
    struct gddr6_channel *channel;
    const struct pim_aim *aim;
    struct gddr6_run *run;
    struct traits traits;
    struct gddr6_bank *first, *end;
    uint64_t now; /* the earliest time for its next step */
};

/* Gives a command that is READY, and returns when. A switch starts only once the command
   that needs it could otherwise be given. */
static uint64_t give(struct passage *passage, uint64_t ready)
{
    struct gddr6_channel *channel = passage->channel;
    uint64_t time = later(passage->now, ready);
    if (channel->is_on_registers != (passage->traits.banks == 0)) {
        channel->is_on_registers = !channel->is_on_registers;
        time += passage->aim->tmod;
    }
    passage->now = time + 1;
    return time;
}

static void close_rows(const struct passage *passage, uint64_t time)
{
    for (struct gddr6_bank *bank = passage->first; bank < passage->end; bank++) {
        bank->is_open = false;
        bank->open = later(bank->open, time + passage->aim->trp);
    }
}

static void close_other_rows(struct passage *passage)
{
    bool has_other = false;
    uint64_t ready = 0;
    for (const struct gddr6_bank *bank = passage->first; bank < passage->end; bank++) {
        has_other |= bank->is_open && bank->row != passage->run->row;
        ready = later(ready, bank->close);
    }
    if (has_other)
        close_rows(passage, give(passage, ready));
}

static void open_rows(struct passage *passage)
{
    const struct pim_aim *aim = passage->aim;
    bool are_open = true;
    uint64_t ready = passage->channel->open;
    for (const struct gddr6_bank *bank = passage->first; bank < passage->end; bank++) {
        are_open &= bank->is_open;
        ready = later(ready, bank->open);
    }
    if (are_open)
        return;
    const uint64_t time = give(passage, ready);
    for (struct gddr6_bank *bank = passage->first; bank < passage->end; bank++)
        *bank = (struct gddr6_bank){true, passage->run->row, time, time + aim->trc,
                                    later(bank->close, time + aim->tras)};
    passage->channel->open = time + aim->trrd;
    passage->run->energy_fj += (uint64_t)aim->open_fj * passage->traits.banks;
}

static uint64_t first_column(struct passage *passage)
{
    const struct gddr6_channel *channel = passage->channel;
    const struct traits *traits = &passage->traits;
    uint64_t ready = later(channel->command, channel->column);
    if (traits->direction == TO_PINS)
        ready = later(ready, channel->read);
    if (traits->direction == FROM_PINS && channel->write > traits->latency)
        ready = later(ready, channel->write - traits->latency);
    for (const struct gddr6_bank *bank = passage->first; bank < passage->end; bank++)
        ready = later(ready, bank->opened + traits->trcd);
    return give(passage, ready);
}

/* Returns when the last column is accessed. */
static uint64_t access_columns(struct passage *passage)
{
    struct gddr6_channel *channel = passage->channel;
    const struct pim_aim *aim = passage->aim;
    const uint64_t step =
        passage->traits.direction == INSIDE ? aim->tccd : later(aim->tccd, aim->burst);
    uint64_t time = first_column(passage), freed = 0;
    for (uint32_t i = 0; i < passage->run->count; i++, time += step) {
        uint64_t *slot = &channel->issued[channel->accesses++ % GDDR6_MAX_QUEUE];
        freed = channel->issued[(channel->accesses - 1 - aim->queue) % GDDR6_MAX_QUEUE];
        *slot = time;
    }
    passage->run->queued = later(passage->run->queued, freed);
    channel->column = time;
    channel->command = time - step + 1;
    return time - step;
}

/* Notes what the LAST access keeps from happening, and when it is done. */
static void recover(const struct passage *passage, uint64_t last)
{
    struct gddr6_channel *channel = passage->channel;
    const struct pim_aim *aim = passage->aim;
    const struct traits *traits = &passage->traits;
    struct gddr6_run *run = passage->run;
    run->done = last + (traits->direction == INSIDE ? 1 : traits->latency + aim->burst);
    if (traits->direction == TO_PINS)
        channel->write = later(channel->write, run->done + aim->trtw);
    if (traits->direction == FROM_PINS)
        channel->read = later(channel->read, run->done + aim->twtr);
    for (struct gddr6_bank *bank = passage->first; bank < passage->end; bank++)
        bank->close = later(bank->close, last + traits->recovery);
    if (traits->closes) {
        close_rows(passage, passage->first->close);
        run->done += aim->trp;
    }
    run->energy_fj += run->count * ((uint64_t)traits->bank_fj * traits->banks +
                                    (traits->direction == INSIDE ? 0 : aim->pins_fj));
}

void pimsim_gddr6_time(struct gddr6_channel *channel, const struct pim_aim *aim,
                       struct gddr6_run *run)
{
    const bool is_ordinary = run->access == GDDR6_READ || run->access == GDDR6_WRITE;
    struct passage passage = {channel, aim, run, traits_of(aim, run->access)};
    passage.first = &channel->banks[passage.traits.banks == 1 ? run->bank : 0];
    passage.end = passage.first + passage.traits.banks;

    /* The queue never holds ordinary accesses together with the others. */
    run->queued = later(run->arrival, is_ordinary != channel->was_ordinary ? channel->command : 0);
    run->energy_fj = 0;
    channel->was_ordinary = is_ordinary;
    passage.now = is_ordinary ? run->queued : later(run->queued, channel->command);

    close_other_rows(&passage);
    open_rows(&passage);
    recover(&passage, access_columns(&passage));
}
