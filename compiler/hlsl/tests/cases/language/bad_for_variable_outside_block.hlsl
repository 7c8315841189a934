// No version of HLSL keeps a loop's variable past the statement around the loop.
// error-line: 6
float4 Test(float4 In)
{
    if (In.x > 0) for (int i = 0; i < 2; i++) In.y++;
    return i;
}
