buffer Sums : RGBA32F(Size = int2(2, 2), Export = true);
buffer Weather : RGBA32F(Size = int2(2, 2), Export = true);
buffer Squares : RGBA32F(Size = int2(2, 2), Export = true);

pass Sum : fullscreen { Material = "PP_Functions"; write Sums; }
pass Report : fullscreen { Material = "PP_Weather"; write Weather; }
pass Fill : compute { Shader = "/Plugin/Toon/Fill.usf"; Entry = Fill; write Out = Squares; }
