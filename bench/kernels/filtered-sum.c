/* SELECT sum(price * quantity) FROM sales WHERE day >= first AND day < last,
   with an array for each column. One row in seven matches. */

#include "harness.h"

KERNEL int64_t filtered_sum(size_t rows, const int32_t *day, const int32_t *price,
                            const int32_t *quantity, int32_t first, int32_t last)
{
    int64_t revenue = 0;
    for (size_t i = 0; i < rows; i++)
        if (day[i] >= first && day[i] < last)
            revenue += (int64_t)price[i] * quantity[i];
    return revenue;
}

int main(int argc, char **argv)
{
    const size_t rows = size_argument(argc, argv, 1), days = size_argument(argc, argv, 2);
    const int32_t *day = random_integers(rows, 7 * days), *price = random_integers(rows, 100000),
                  *quantity = random_integers(rows, 50);
    const int64_t revenue =
        filtered_sum(rows, day, price, quantity, (int32_t)days, (int32_t)(2 * days));
    print_checksum(&revenue, 1, sizeof revenue);
}
