// Nested elements and fields are assignable through run-time indices.
// in: 1 2 3 4
// expect: 25 3 4 8
struct Cell { float2 At; int Hits[2]; };
static const Cell Start[] = { { 1, 2, 3, 4 }, { float2(5, 6), { 7, 8 } } };
float4 Test(float4 In)
{
    Cell cells[2] = Start;
    int i = In.x;
    cells[i].At.yx += In.yy * 10;
    cells[i - 1].Hits[i]++;
    return float4(cells[1].At.x, cells[0].Hits[0], cells[0].Hits[1] - 1, Start[i].Hits[i]);
}
