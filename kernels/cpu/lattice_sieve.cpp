#include "kernels/cpu/lattice_sieve.h"

namespace bydiv {

using lattice::kPatchSide;

BYDIV_CPU_CLONES void LatticeSieve::walk(const lattice::Ring& ring,
                                         const lattice::IdealTables& tables,
                                         const lattice::Point& corner) {
  struck_.assign(ring.words() + lattice::kSpareWords, 0);
  const auto strike = [words = struck_.data()](u32 offset, u32 bit) { words[offset / 4] |= bit; };
  // Copies, which no strike can change, as the compiler then knows.
  const u32 pitch = ring.pitch();
  const u32 spare = 4 * ring.words();
  for (const lattice::Walker walker : tables.walkers) {
    if (ring.shape.stagger != 0) {
      lattice::walk<1>(pitch, corner, walker, spare, strike);
    } else {
      lattice::walk<0>(pitch, corner, walker, spare, strike);
    }
  }
}

void LatticeSieve::find_patterns(const lattice::Ring& ring, const lattice::IdealTables& tables,
                                 const lattice::Point& corner) {
  const size_t count = tables.patterns.size();
  const u32 word_columns = ring.word_columns();
  pattern_starts_.resize(count * word_columns);
  for (size_t i = 0; i < count; ++i) {
    const lattice::Pattern pattern = tables.patterns[i];
    const lattice::PatternPhases phases(pattern, corner);
    for (u32 column = 0; column < word_columns; ++column) {
      pattern_starts_[column * count + i] = phases.start(pattern, column);
    }
  }
}

BYDIV_CPU_CLONES std::span<const u32> LatticeSieve::survivors(const lattice::Ring& ring,
                                                              const lattice::IdealTables& tables,
                                                              const lattice::Tile& tile) {
  walk(ring, tables, tile.corner);
  find_patterns(ring, tables, tile.corner);
  static_assert(kClearBitsOverrun <= PointCandidates::kSlack);
  survivors_.resize(std::max(survivors_.size(), 32 * ring.words() + PointCandidates::kSlack));
  u32* out = survivors_.data();
  const size_t pattern_count = tables.patterns.size();
  for (u32 block = 0; block < ring.row_blocks(); ++block) {
    const lattice::PatchColumns columns(ring, tile, block);
    if (columns.count() == 0) continue;
    const u32 first_row = block * kPatchSide;
    lattice::Edges edges[kPatchSide] = {};
    for (u32 row = first_row; row < std::min(first_row + kPatchSide, ring.rows); ++row) {
      edges[row - first_row] = edges_of(ring, tile, row, row);
    }
    for (u32 i = 0; i < columns.count(); ++i) {
      const u32 column = columns[i];
      u32 patch[kPatchSide];
      const u32* const struck = &struck_[column * ring.pitch() + first_row];
      for (u32 row = 0; row < kPatchSide; ++row)
        patch[row] = struck[row] | edges[row].outside(column);
      out = vectors_.list_patch({patch, tables.pattern_words.data() + first_row,
                                 pattern_starts_.data() + column * pattern_count, pattern_count},
                                PointCandidates::position_of(column, first_row), out);
    }
  }
  // Any point will do to fill a vector, but one of the ring takes no slow path.
  std::fill_n(out, PointCandidates::kSlack, survivors_[0]);
  return {survivors_.data(), out};
}

}  // namespace bydiv
