// A loop within a recorded step, as a conditional node of its graph.
#include <vector>

#include "kernels/gpu/loop.hpp"

namespace squall::gpu {

namespace {
__global__ void do_nothing() {}
}  // namespace

void bar_early_start(cudaStream_t stream) {
  do_nothing<<<1, 1, 0, stream>>>();
  check(cudaGetLastError(), "to launch a kernel");
}

#if CUDART_VERSION >= 12040

namespace {

__global__ void set_condition(cudaGraphConditionalHandle condition, const int* flag) {
  cudaGraphSetConditional(condition, *flag != 0 ? 1 : 0);
}

constexpr const char* recording = "to record a loop";

// The graph that the stream is recording, and the nodes that the next must follow.
cudaGraph_t graph_so_far(cudaStream_t stream, std::vector<cudaGraphNode_t>& last) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
#if CUDART_VERSION >= 13000
  const cudaGraphEdgeData* edges = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &nodes, &edges, &count),
        recording);
#else
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &nodes, &count), recording);
#endif
  last.assign(nodes, nodes + count);
  return graph;
}

}  // namespace

// A stream records into one graph at a time, so the step's recording pauses for the loop's body.
void record_loop(cudaStream_t stream, const int* flag, const std::function<void()>& body) {
  constexpr auto mode = cudaStreamCaptureModeThreadLocal;
  std::vector<cudaGraphNode_t> last;
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  check(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph_so_far(stream, last)),
        recording);
  set_condition<<<1, 1, 0, stream>>>(loop.conditional.handle, flag);
  cudaGraph_t step = graph_so_far(stream, last);
  check(cudaStreamEndCapture(stream, &step), recording);

  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGraphAddNode(&node, step, last.data(), nullptr, last.size(), &loop), recording);
#else
  check(cudaGraphAddNode(&node, step, last.data(), last.size(), &loop), recording);
#endif
  cudaGraph_t inner = loop.conditional.phGraph_out[0];
  check(cudaStreamBeginCaptureToGraph(stream, inner, nullptr, nullptr, 0, mode), recording);
  body();
  set_condition<<<1, 1, 0, stream>>>(loop.conditional.handle, flag);
  check(cudaStreamEndCapture(stream, &inner), recording);

  check(cudaStreamBeginCaptureToGraph(stream, step, &node, nullptr, 1, mode), recording);
  bar_early_start(stream);
}

#else

void record_loop(cudaStream_t /*stream*/, const int* /*flag*/,
                 const std::function<void()>& /*body*/) {
  throw std::logic_error("this CUDA cannot record a loop");
}

#endif

}  // namespace squall::gpu
