/* Letters are never lookalikes here, since a name may be in any script. */

#include "config.h"

#include "support/character.h"

#include "support/arena.h"

enum { NON_JOINER = 0x200c, JOINER = 0x200d };

#define BLANK "type a plain space", true
#define NO_WIDTH "delete it", true

/* The first match counts. */
static const struct lookalike lookalikes[] = {
    {0x00a0, 0x00a0, "a no-break space", BLANK},
    {0x202f, 0x202f, "a narrow no-break space", BLANK},
    {0x2000, 0x200a, "a typographic space", BLANK},
    {0x205f, 0x205f, "a typographic space", BLANK},
    {0x3000, 0x3000, "an ideographic space", BLANK},
    {0x0085, 0x0085, "a Unicode line break", "type a plain one", true},
    {0x2028, 0x2029, "a Unicode line break", "type a plain one", true},
    {0x00ad, 0x00ad, "a soft hyphen", "delete it, or type -", true},
    {0x200b, 0x200b, "a zero-width space", NO_WIDTH},
    {0x200c, 0x200f, "a zero-width character", NO_WIDTH},
    {0x202a, 0x202e, "a zero-width character", NO_WIDTH},
    {0x2060, 0x2069, "a zero-width character", NO_WIDTH},
    {0xfeff, 0xfeff, "a byte order mark", NO_WIDTH},
    {0x00b4, 0x00b4, "an acute accent", "type '"},
    {0x2018, 0x201b, "a curly quote", "type '"},
    {0x201c, 0x201f, "a curly quote", "type \""},
    {0x2032, 0x2033, "a prime", "type ' or \""},
    {0x2010, 0x2011, "a typographic hyphen", "type -"},
    {0x2012, 0x2015, "a dash", "type - or --"},
    {0x2212, 0x2212, "a typographic minus", "type -"},
    {0x00d7, 0x00d7, "a multiplication sign", "type *"},
    {0x2217, 0x2217, "a typographic asterisk", "type *"},
    {0x2223, 0x2223, "a typographic bar", "type |"},
    {0x2225, 0x2225, "a typographic double bar", "type ||"},
    {0x2016, 0x2016, "a typographic double bar", "type ||"},
    {0x02c6, 0x02c6, "a circumflex accent", "type ^"},
    {0x02dc, 0x02dc, "a typographic tilde", "type ~"},
    {0x223c, 0x223c, "a typographic tilde", "type ~"},
    {0x2026, 0x2026, "an ellipsis", "type ..."},
    {0xfb00, 0xfb06, "a ligature", "type its letters"},
    {0xff01, 0xff0f, "full-width punctuation", "type it in ASCII"},
    {0xff1a, 0xff20, "full-width punctuation", "type it in ASCII"},
    {0xff3b, 0xff3e, "full-width punctuation", "type it in ASCII"},
    {0xff5b, 0xff5e, "full-width punctuation", "type it in ASCII"},
};

struct character character_at(const char *at)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    const struct character lone = {bytes[0], 1, bytes[0] < 0x80};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return lone;
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return lone;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code >= least[length] ? (struct character){code, length, true} : lone;
}

/* From 0xa0 on, Windows-1252 has Unicode's own codes. */
static uint32_t from_windows(uint32_t byte)
{
    static const uint32_t codes[0xa0] = {
        [0x85] = 0x2026, [0x91] = 0x2018, [0x92] = 0x2019, [0x93] = 0x201c,
        [0x94] = 0x201d, [0x96] = 0x2013, [0x97] = 0x2014};
    return byte < COUNT_OF(codes) ? codes[byte] : byte;
}

const struct lookalike *lookalike_at(const char *at)
{
    const struct character character = character_at(at);
    const uint32_t code = character.is_utf8 ? character.code : from_windows(character.code);
    if (code < 0x80)
        return NULL;
    /* Persian and the Indic scripts spell words with these. */
    if ((code == NON_JOINER || code == JOINER) && (unsigned char)at[character.length] >= 0x80)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (code >= lookalikes[i].first && code <= lookalikes[i].last)
            return &lookalikes[i];
    return NULL;
}
