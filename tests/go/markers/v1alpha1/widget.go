// Package v1alpha1 is a version that the CRD leaves out.
//
// +groupName=markers.example.com
package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A widget.
// +kubebuilder:skipversion
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// +required
	Spec WidgetSpec `json:"spec"`
}

// A widget.
type WidgetSpec struct {
	Name string `json:"name"`
}
