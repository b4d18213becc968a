//! Opening a device, and knowing whether it still works.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use glam::UVec2;
use serde::Serialize;

use super::executor::Executor;
use super::format::Scalar;
use super::{Error, Format, Result, lock, platform};

/// What did the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// WebGPU, in a browser.
    Webgpu,
    /// WebGL2, in a browser.
    Webgl2,
    /// Vulkan.
    Vulkan,
    /// Metal.
    Metal,
    /// Direct3D 12.
    Dx12,
    /// Native OpenGL.
    Gl,
    /// No GPU.
    #[default]
    Cpu,
}

/// A device with its pools and caches. Clones share it, natively from any thread.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>, Possible);

/// Whether this build can open a GPU. The browser's first download cannot, and testing this lets the compiler
/// leave the GPU code out of it.
pub const HAS_BACKEND: bool = cfg!(any(not(target_family = "wasm"), feature = "webgpu", feature = "webgl2"));

/// Without a back end this has no values, and so neither has [`Gpu`]. The compiler then leaves out all code
/// that runs only with one: the engine and the shaders.
#[derive(Clone)]
enum Possible {
    #[cfg(any(not(target_family = "wasm"), feature = "webgpu", feature = "webgl2"))]
    Yes,
}

impl Possible {
    fn new() -> Self {
        cfg_select! {
            any(not(target_family = "wasm"), feature = "webgpu", feature = "webgl2") => Self::Yes,
            _ => unreachable!("wgpu has no device without a back end"),
        }
    }
}

struct Shared {
    id: usize,
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
    info: wgpu::AdapterInfo,
    /// OpenGL and WebGL2 draw to f32 only by an extension, which wgpu does not find in Mesa's desktop driver.
    draws_floats: bool,
    executor: Mutex<Executor>,
    health: Arc<Health>,
    #[cfg(target_family = "wasm")]
    canvas: std::cell::OnceCell<platform::Canvas>,
}

/// What wgpu's callbacks have reported.
#[derive(Default)]
pub(super) struct Health {
    pub lost: AtomicBool,
    /// The first refusal that nobody has been told of yet.
    refusal: Mutex<Option<String>>,
    /// How many there have been in all.
    refusals: AtomicUsize,
}

impl Gpu {
    /// Opens the first back end that passes the self-test. Natively, wgpu's `WGPU_BACKEND` variable
    /// narrows the choice.
    pub async fn new() -> Result<Self> {
        let mut failures = Vec::new();
        for backends in platform::backends() {
            match platform::open(backends).await {
                Ok(gpu) => return Ok(gpu),
                Err(Error::Unavailable(why)) => failures.push(why),
                Err(error) => failures.push(error.to_string()),
            }
        }
        Err(Error::Unavailable(failures.join("; ")))
    }

    /// Runs on the caller's own device, whose error handlers are left as they are.
    pub fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self::on(device, queue, true)
    }

    fn on(device: wgpu::Device, queue: wgpu::Queue, draws_floats: bool) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        #[cfg_attr(target_family = "wasm", expect(clippy::arc_with_non_send_sync, reason = "one thread"))]
        Self(
            Arc::new(Shared {
                id,
                limits: device.limits(),
                info: device.adapter_info(),
                draws_floats,
                executor: Mutex::new(Executor::new(&device, id)),
                health: Arc::default(),
                #[cfg(target_family = "wasm")]
                canvas: Default::default(),
                device,
                queue,
            }),
            Possible::new(),
        )
    }

    /// Opens a device within WebGL2's limits, so that what works here works on a phone. Only the
    /// resolution is raised, and compute shaders are allowed where they exist.
    pub(super) async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let unavailable = |error: &dyn std::fmt::Display| Error::Unavailable(error.to_string());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|error| unavailable(&error))?;
        let (offered, with_compute) = (adapter.limits(), wgpu::Limits::downlevel_defaults());
        let base = if with_compute.check_limits(&offered) {
            with_compute
        } else {
            wgpu::Limits::downlevel_webgl2_defaults()
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("shaderlens"),
            #[cfg(not(target_family = "wasm"))]
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                ..base.using_resolution(offered)
            },
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|error| unavailable(&error))?;

        let float_usages = adapter.get_texture_format_features(Format::Rgba32Float.texture()).allowed_usages;
        let gpu = Self::on(device, queue, float_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT));
        let health = gpu.health_handle();
        gpu.device().set_device_lost_callback(move |_, _| health.lost.store(true, Ordering::Relaxed));
        let health = gpu.health_handle();
        gpu.device().on_uncaptured_error(Arc::new(move |error| {
            // The pool would hand out the texture that could not be made again and again.
            health.lost.fetch_or(matches!(error, wgpu::Error::OutOfMemory { .. }), Ordering::Relaxed);
            health.refusals.fetch_add(1, Ordering::Relaxed);
            lock(&health.refusal).get_or_insert_with(|| error.to_string());
        }));
        Ok(gpu)
    }

    /// The graphics API in use.
    pub fn backend(&self) -> Backend {
        match self.0.info.backend {
            wgpu::Backend::BrowserWebGpu => Backend::Webgpu,
            wgpu::Backend::Gl if cfg!(target_family = "wasm") => Backend::Webgl2,
            wgpu::Backend::Gl => Backend::Gl,
            wgpu::Backend::Vulkan => Backend::Vulkan,
            wgpu::Backend::Metal => Backend::Metal,
            wgpu::Backend::Dx12 => Backend::Dx12,
            wgpu::Backend::Noop => Backend::Cpu,
        }
    }

    /// The adapter's name, which browsers may withhold.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// Whether the "GPU" is a driver that runs on the CPU, such as llvmpipe.
    pub fn is_software(&self) -> bool {
        self.0.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Whether [`Pass::compute`](super::Pass::compute) works: everywhere but WebGL2 and old OpenGL.
    pub fn has_compute(&self) -> bool {
        self.0.limits.max_compute_workgroups_per_dimension > 0
    }

    /// The longest side that an image may have.
    pub fn max_side(&self) -> u32 {
        self.0.limits.max_texture_dimension_2d
    }

    /// The memory of all textures and buffers, in use or pooled.
    pub fn memory_bytes(&self) -> u64 {
        self.executor().pool.bytes()
    }

    /// Whether the device is gone for good.
    pub fn is_lost(&self) -> bool {
        self.0.health.lost.load(Ordering::Relaxed)
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The wgpu queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// Fails if the device is lost, or has refused work since the last call.
    pub(super) fn health(&self) -> Result<()> {
        match lock(&self.0.health.refusal).take() {
            _ if self.is_lost() => Err(Error::Lost),
            Some(refusal) => Err(Error::Driver(refusal)),
            None => Ok(()),
        }
    }

    pub(super) fn refusals(&self) -> usize {
        self.0.health.refusals.load(Ordering::Relaxed)
    }

    pub(super) fn health_handle(&self) -> Arc<Health> {
        self.0.health.clone()
    }

    /// `size`, if a texture can have it.
    pub(super) fn fitting(&self, size: UVec2) -> Result<UVec2> {
        let limit = self.max_side();
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(Error::Size { width: size.x, height: size.y, limit });
        }
        Ok(size)
    }

    /// `format`, if a pass can draw to it.
    pub(super) fn drawable(&self, format: Format) -> Result<Format> {
        if format.scalar() == Scalar::Float32 && !self.0.draws_floats {
            return Err(Error::Unsupported(
                "this job draws to 32-bit floats, which the graphics driver cannot",
            ));
        }
        Ok(format)
    }

    pub(super) fn id(&self) -> usize {
        self.0.id
    }

    pub(super) fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    pub(super) fn executor(&self) -> MutexGuard<'_, Executor> {
        if !HAS_BACKEND {
            unreachable!("there is no `Gpu` to ask");
        }
        lock(&self.0.executor)
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn canvas(&self) -> &std::cell::OnceCell<platform::Canvas> {
        &self.0.canvas
    }
}
