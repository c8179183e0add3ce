// Ordinary CPU tensors stand for the card's. PyTorch reads and frees those without asking any
// stream, so in a process with an extension, all work is over when the call that adds it returns.
#pragma once

extern "C" int __musa_cpu_make_streams_blocking();
[[gnu::used]] static const int musaportMadeStreamsBlocking = __musa_cpu_make_streams_blocking();
