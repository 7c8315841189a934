// in: 0 1 2 3
// expect: 12568 368 4568 6768
// Each digit is a statement that ran. A jump into an arm tests no condition and skips the other arms.
int Note(inout int r, int digit) { r = r * 10 + digit; return digit; }

int F(int k)
{
    int r = 0;
    switch (k)
    {
    case 0:
        if (Note(r, 1) == 0) { Note(r, 9); case 1: Note(r, 3); }
        else if (Note(r, 2) == 0) default: Note(r, 7);
        else { if (r == 0) case 2: Note(r, 4); Note(r, 5); }
    case 3:
        Note(r, 6);
        if (k == 3) return r;
        Note(r, 8);
    }
    return r;
}

float4 Test(float4 In)
{
    return float4(F(In.x), F(In.y), F(In.z), F(In.w) * 1000 + F(In.w + 1));
}
