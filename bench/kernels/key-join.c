/* SELECT quantity * price FROM orders JOIN products, where each order holds its
   product's row number. */

#include "harness.h"

KERNEL void key_join(size_t orders, int32_t *cost, const int32_t *product, const int32_t *quantity,
                     const int32_t *price)
{
    for (size_t i = 0; i < orders; i++)
        cost[i] = quantity[i] * price[product[i]];
}

int main(int argc, char **argv)
{
    const size_t orders = size_argument(argc, argv, 1), products = size_argument(argc, argv, 2);
    int32_t *cost = zeros(orders, sizeof *cost);
    const int32_t *product = random_integers(orders, products),
                  *quantity = random_integers(orders, 50),
                  *price = random_integers(products, 100000);
    key_join(orders, cost, product, quantity, price);
    print_checksum(cost, orders, sizeof *cost);
}
