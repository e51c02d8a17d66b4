// Keeps a run whole whatever becomes of its standard output.
#pragma once

namespace clv::process {

// First of all. A stream that is closed stays unusable, and no file gets its number. A reader that goes away,
// as `head` does, no longer ends the process.
void guardStandardStreams();
// Undoes that, in a child that is about to become a program of the user's.
void unguardStandardStreams();

// Last of all. Output that its reader did not wait for is not lost.
bool wasOutputLost();

}  // namespace clv::process
