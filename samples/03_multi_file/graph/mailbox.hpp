// After each level, a rank tells all others which of its vertices it found. The message is a list
// of their local numbers if that is shorter than a bitmap of all its vertices, and else the bitmap.
// So its size tells which it is.
#pragma once

#include "graph.hpp"

// The size of a rank's message. A short message comes with it, which saves a round.
struct Note {
  static constexpr int kWords = 1000;

  int size;
  Word words[kWords];

  HOST_DEVICE static bool can_carry(int size) { return size <= kWords; }
  int words_to_follow() const { return can_carry(size) ? 0 : size; }
};

struct Mailbox {
  int bitmap_words;
  Note* my_note;  // In host memory.
  Word* outbox;
  const Note* notes;  // From every rank.
  Word* inbox;        // Has room for a bitmap from each rank.
  CsrView ghosts;

  HOST_DEVICE int message_size(int found) const {
    return found < bitmap_words ? found : bitmap_words;
  }

  HOST_DEVICE Word* room_for(int size) const {
    return Note::can_carry(size) ? my_note->words : outbox;
  }

  // A list is read item by item. A bitmap is asked about each of its sender's ghosts.
  HOST_DEVICE Vertex items(int sender) const {
    return notes[sender].size < bitmap_words ? notes[sender].size : ghosts.degree(sender);
  }

  // The ghost that one of those items brings into the frontier, or kNoVertex.
  HOST_DEVICE Vertex ghost_found(int sender, Vertex item) const {
    const Note& note = notes[sender];
    const Word* message = Note::can_carry(note.size) ? note.words : inbox + sender * bitmap_words;
    if (note.size < bitmap_words) return ghosts.find(sender, message[item]);
    const Vertex ghost = ghosts.offsets[sender] + item;
    const Vertex bit = ghosts.neighbours[ghost];
    return (message[bit / kWordBits] >> bit % kWordBits & 1) != 0 ? ghost : kNoVertex;
  }
};
