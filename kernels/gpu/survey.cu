#include "kernels/gpu/survey.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <span>

#include "kernels/gpu/flow_survey.hpp"
#include "kernels/gpu/merge.cuh"
#include "kernels/gpu/tiles.hpp"

namespace squall::gpu {
namespace {

constexpr unsigned most_blocks = 2048;
constexpr std::size_t largest_tally = 128;  // bytes

template <class Chosen>
__global__ void __launch_bounds__(Cover::threads)
    survey_kernel(const __grid_constant__ Cover cover, const __grid_constant__ Chosen survey,
                  typename Chosen::Tally* by_block) {
  follow_previous_kernel();
  typename Chosen::Tally mine{};
  for (unsigned block = blockIdx.x; block < cover.blocks(); block += gridDim.x) {
    cover.locate(block, static_cast<int>(threadIdx.x),
                 [&](const Index& cell, int box) { survey(cell, box, mine); });
  }
  const auto all = merge_block<Cover::threads>(mine);
  if (threadIdx.x == 0) by_block[blockIdx.x] = all;
}

template <class Chosen>
std::span<const typename Chosen::Tally> tally_blocks(const Queue& queue, const Chosen& survey,
                                                     void* memory) {
  static_assert(sizeof(typename Chosen::Tally) <= largest_tally);
  const Cover cover(survey.region());
  const unsigned blocks = std::min(cover.blocks(), most_blocks);
  auto* by_block = static_cast<Chosen::Tally*>(memory);
  if (blocks > 0) {
    launch_blocks(queue, survey_kernel<Chosen>, {blocks, Cover::threads}, cover, survey, by_block);
  }
  return {by_block, blocks};
}

template <class Real>
std::span<const FlowTally> tally_blocks(const Queue& queue, const FlowSurvey<Real>& survey,
                                        void* memory) {
  launch(queue, survey.grid.layout.halo(), survey.projection());
  return survey_flow(queue, survey, static_cast<FlowTally*>(memory));
}

std::size_t most_tallies(const Index& cells, const Queue& queue) {
  return std::max({most_blocks, most_marches<float>(cells, queue.multiprocessors),
                   most_marches<double>(cells, queue.multiprocessors)});
}

}  // namespace

Surveyor::Surveyor(Storage& storage, const Layout& layout)
    : queue_(queue_of(storage.device())),
      by_block_(storage.allocate<std::byte>(most_blocks * largest_tally)),
      by_block_on_host_(
          storage.device().allocate_host(most_tallies(layout.cells, queue_) * largest_tally)) {}

template <class Real>
void Surveyor::to_host(const Survey<Real>& survey, void* tally) {
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        using Tally = Chosen::Tally;
        const auto blocks = tally_blocks(queue_, chosen, by_block_on_host_.get());
        if (blocks.empty()) return;
        queue_.wait();
        *static_cast<Tally*>(tally) =
            thrust::reduce(thrust::host, blocks.begin(), blocks.end(), Tally{}, MergeTwo{});
      },
      survey);
}

template <class Real>
void Surveyor::to_device(const StepSurvey<Real>& survey, void* tally) {
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        const auto blocks = tally_blocks(queue_, chosen, by_block_);
        merge_tallies(queue_, blocks.data(), static_cast<unsigned>(blocks.size()),
                      static_cast<Chosen::Tally*>(tally));
      },
      survey);
}

template void Surveyor::to_host(const Survey<float>&, void*);
template void Surveyor::to_host(const Survey<double>&, void*);
template void Surveyor::to_device(const StepSurvey<float>&, void*);
template void Surveyor::to_device(const StepSurvey<double>&, void*);

}  // namespace squall::gpu
