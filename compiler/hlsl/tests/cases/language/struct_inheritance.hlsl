// A struct has its base's fields and methods, and converts to it.
// in: 1 2 3 4
// expect: 12 23 3 6
struct Shape { float Size; float Twice() { return Size * 2; } void Grow(float by) { Size += by; } float Name() { return 1; } };
struct Box : Shape { float Depth; float Name() { return 2; } float Volume() { Grow(1); return Twice() * Depth; } };
float SizeOf(Shape s) { return s.Size; }
void Double(inout Shape s) { s.Size *= 2; }
float4 Test(float4 In)
{
    Box b = { In.x, In.z };
    float volume = b.Volume();
    b.Grow(1);
    Shape s = b;
    Double(b);
    return float4(volume, b.Name() * 10 + s.Size, ((Shape)b).Name() * b.Depth, SizeOf(b));
}
