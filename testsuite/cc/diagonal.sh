#!/bin/bash
# A row and a column that meet at the diagonal are offloaded from the iteration after it.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >gram.c <<'END'
enum { ROWS = 1500, COLUMNS = 120 };
static double data[ROWS][COLUMNS], result[COLUMNS][COLUMNS];
__attribute__((noipa)) void gram(double x[][COLUMNS], double g[][COLUMNS])
{
    for (int i = 0; i < COLUMNS; i++)
        for (int j = i; j < COLUMNS; j++) {
            double sum = 0;
            for (int k = 0; k < ROWS; k++)
                sum += x[k][i] * x[k][j];
            g[i][j] = g[j][i] = sum;
        }
}
int main(void)
{
    data[7][3] = data[7][90] = 2;
    gram(data, result);
    return result[3][90] + result[90][3] + result[3][3] != 12;
}
END
PIM_CC=gcc pim-cc -O2 gram.c -o gram
pim-sim --functional --region=gram --json=report.json ./gram 2>err
equal "$(json report.json '.pim.instructions > 0')" true
