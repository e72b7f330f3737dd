#pragma once

#include <hipdnn_frontend/Graph.hpp>
